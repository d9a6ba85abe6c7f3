// Times Armadillo's EM. mixture.py builds it, against the peers' environment.
//
//   armadillo_em ROWS.bin COLUMNS COMPONENTS ITERATIONS
//
// It prints the CPU seconds of the run and the mean log likelihood after it. The start is
// mixture.py's.
#include <armadillo>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <string>

int main(int count, char** arguments) {
  arma::mat rows;
  if (count != 5 || !rows.load(arguments[1], arma::raw_binary)) return 2;
  const arma::uword columns = std::stoul(arguments[2]);
  const arma::uword components = std::stoul(arguments[3]);
  rows.reshape(columns, rows.n_elem / columns);

  arma::gmm_full mixture(columns, components);
  mixture.set_means(rows.head_cols(components));
  const std::clock_t start = std::clock();
  if (!mixture.learn(rows, components, arma::eucl_dist, arma::keep_existing, 0,
                     std::stoul(arguments[4]), 1e-10, false)) {
    return 1;
  }
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::cout << std::setprecision(12) << seconds << ' ' << mixture.avg_log_p(rows) << '\n';
}
