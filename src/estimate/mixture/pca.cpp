#include "estimate/mixture/pca.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

namespace densketch {
namespace {

Eigen::MatrixXd scaled_and_centred(const Rows& rows) {
  Eigen::MatrixXd table(rows.size(), rows.columns.size());
  for (Eigen::Index j = 0; j < table.cols(); ++j) {
    auto column = table.col(j).array();
    // Halved, so that the range cannot overflow.
    column = Eigen::Map<const Eigen::ArrayXd>(rows.columns[j].data(), table.rows()) / 2;
    column -= column.minCoeff();
    if (const double range = column.maxCoeff(); range > 0) column /= range;
    column -= column.mean();
  }
  return table;
}

}  // namespace

Rows principal_components(const Rows& rows, std::size_t count) {
  Rows components(count);
  for (auto& column : components.columns) column.resize(rows.size());
  if (rows.size() == 0) return components;

  const Eigen::MatrixXd table = scaled_and_centred(rows);
  Eigen::MatrixXd scatter = Eigen::MatrixXd::Zero(table.cols(), table.cols());
  scatter.selfadjointView<Eigen::Lower>().rankUpdate(table.transpose());
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(scatter);
  for (Eigen::Index i = 0; i < std::min(std::ssize(components.columns), table.cols()); ++i) {
    Eigen::VectorXd axis = solver.eigenvectors().col(table.cols() - 1 - i);
    // An axis has no sign of its own. Its largest loading is made positive.
    if (axis.maxCoeff() < -axis.minCoeff()) axis = -axis;
    Eigen::Map<Eigen::VectorXd>(components.columns[i].data(), table.rows()).noalias() =
        table * axis;
  }
  return components;
}

}  // namespace densketch
