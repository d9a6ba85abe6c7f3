#include "picture/gauge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/numbers.h"
#include "estimate/model.h"

namespace densketch::picture {
namespace {

/// Blurs to try, as shares of the axis, on this many cells.
constexpr std::array blurs = {0.004, 0.006, 0.009, 0.012, 0.016, 0.02};
constexpr std::size_t trial_cells = 384;
/// A peak counts if it stands out by this share of the highest.
constexpr double least_prominence = 0.015;
constexpr int most_peaks = 6;
/// A wall is where the density falls to this share of itself within this share of the axis.
constexpr double wall_drop = 0.1;
constexpr double wall_thickness = 0.005;
constexpr double wide_site = 0.008;

int count_peaks(std::span<const double> heights) {
  const double prominence = least_prominence * std::ranges::max(heights);
  int peaks = 0;
  double direction = 1;
  double extreme = 0;
  for (const double height : heights) {
    const double retreat = direction * (extreme - height);
    if (retreat > prominence) {
      peaks += direction > 0 ? 1 : 0;
      direction = -direction;
    }
    if (retreat > prominence || retreat < 0) extreme = height;
  }
  return peaks;
}

Interval cell_of_mark(std::span<const Density> densities, const Axis& axis, double value) {
  const double half = std::max({axis.step / 2, 4e-16 * std::abs(value), 1e-295});
  Interval cell{value - half, value + half};
  for (const Density& density : densities) {
    for (const Atom& atom : density.model().column(axis.column).atoms()) {
      if (atom.value != value) continue;
      cell = {std::min(cell.low, atom.box.low), std::max(cell.high, atom.box.high)};
    }
  }
  return cell;
}

}  // namespace

Gauge::Gauge(std::span<const Density> densities, const Axis& axis, std::size_t cells, double blur)
    : axis_(axis), cells_(cells) {
  for (std::size_t i = 0; i <= cells; ++i) edges_.push_back(axis.value(real(i) / real(cells)));
  const auto make_one_cell = [&](Interval cell) {
    std::erase_if(edges_, [&](double edge) { return cell.contains(edge); });
    edges_.insert(edges_.end(), {cell.low, cell.high});
  };
  // The first whole numbers of a log-like axis are wide, and each is to be a level step.
  for (int site = 0; axis.is_log() && axis.step > 0; ++site) {
    const double low = axis.range.low + (site - 0.5) * axis.step;
    const Interval places{axis.position(low), axis.position(low + axis.step)};
    if (places.low < 0 || places.high > 1 || places.width() < wide_site) break;
    make_one_cell({low, axis.range.low + (site + 0.5) * axis.step});
  }
  for (std::size_t i = 1; i < axis.pieces.size(); ++i) {
    make_one_cell({axis.pieces[i - 1].values.high, axis.pieces[i].values.low});
  }
  for (const Axis::Mark& mark : axis.marks)
    make_one_cell(cell_of_mark(densities, axis, mark.value));
  std::ranges::sort(edges_);
  edges_.erase(std::ranges::unique(edges_).begin(), edges_.end());
  for (const double edge : edges_) places_.push_back(axis.position(edge) * real(cells));
  for (const Axis::Mark& mark : axis.marks) {
    mark_cells_.push_back(std::ranges::upper_bound(edges_, mark.value) - edges_.begin() - 1);
  }

  const double deviation = blur * real(cells);
  const auto reach = static_cast<int>(std::ceil(3 * deviation));
  for (int i = -reach; i <= reach; ++i) {
    kernel_.push_back(i == 0 ? 1 : std::exp(-0.5 * std::pow(i / deviation, 2)));
  }
  const double sum = std::reduce(kernel_.begin(), kernel_.end());
  for (double& weight : kernel_) weight /= sum;
}

std::vector<double> Gauge::smooth_part(const Density& density) const {
  const Marginal& column = density.model().column(axis_.column);
  std::vector<double> levels(edges_.size());
  std::ranges::transform(edges_, levels.begin(), [&](double x) { return column.integral(x); });
  std::vector<double> measured(edges_.size() - 1);
  for (std::size_t i = 0; i < measured.size(); ++i) measured[i] = levels[i + 1] - levels[i];
  for (std::size_t k = 0; k < mark_cells_.size(); ++k) {
    // The curve runs on beneath a stem that stands within it.
    const auto atom = std::ranges::find(column.atoms(), axis_.marks[k].value, &Atom::value);
    double& mass = measured[mark_cells_[k]];
    if (axis_.marks[k].width > 0) mass = 0;
    if (atom != column.atoms().end()) mass -= atom->mass;
  }
  return spread(measured);
}

std::vector<double> Gauge::spread(std::span<const double> measured) const {
  std::vector<double> masses(cells_);
  for (std::size_t i = 0; i < measured.size(); ++i) {
    if (!(measured[i] > 0)) continue;
    const Interval from{places_[i], std::max(places_[i + 1], places_[i] + 1e-9)};
    for (std::size_t cell = cell_at(from.low / real(cells_));
         cell < cells_ && real(cell) < from.high; ++cell) {
      const double overlap = std::min(from.high, real(cell + 1)) - std::max(from.low, real(cell));
      masses[cell] += measured[i] * std::max(overlap, 0.0) / from.width();
    }
  }
  masses = blurred(std::move(masses));
  for (const Axis::Mark& mark : axis_.marks) {
    if (mark.width > 0) std::ranges::fill(stripe_of(mark, masses), 0);
  }
  return masses;
}

std::span<double> Gauge::stripe_of(const Axis::Mark& mark, std::span<double> cells) const {
  const double middle = axis_.position(mark.value);
  const double reach = std::max(mark.width - 1 / real(cells_), 0.0) / 2;
  const std::size_t first = cell_at(middle - reach);
  return cells.subspan(first, cell_at(middle + reach * (1 - 1e-9)) - first + 1);
}

std::vector<double> Gauge::blurred(std::vector<double> masses) const {
  // Mass is mirrored at a wall, so that it stays one.
  const std::size_t first = cell_at(axis_.position(axis_.walls.low));
  const std::size_t last = cell_at(axis_.position(axis_.walls.high));
  const std::size_t count = last - first + 1;
  const std::size_t reach = kernel_.size() / 2;
  std::vector<double> mirrored(count + 2 * reach);
  for (std::size_t i = 0; i < mirrored.size(); ++i) {
    const std::size_t turn = (i + (2 * count - 1) * reach) % (2 * count);
    mirrored[i] = masses[first + std::min(turn, 2 * count - 1 - turn)];
  }
  for (std::size_t i = 0; i < count; ++i) {
    masses[first + i] = std::inner_product(kernel_.begin(), kernel_.end(), &mirrored[i], 0.0);
  }
  return masses;
}

std::vector<double> Gauge::striped(std::span<const double> measured) const {
  std::vector<double> rest(measured.begin(), measured.end());
  for (const std::size_t cell : mark_cells_) rest[cell] = 0;
  std::vector<double> masses = spread(rest);
  for (std::size_t k = 0; k < axis_.marks.size(); ++k) {
    // Stripes are equally bright for equal mass, though some get a cell more than others.
    const double width = std::max(axis_.marks[k].width * real(cells_), 1.0);
    for (double& mass : stripe_of(axis_.marks[k], masses)) {
      mass += std::max(measured[mark_cells_[k]], 0.0) / width;
    }
  }
  return masses;
}

bool Gauge::is_thin_stripe(std::size_t cell) const {
  return std::ranges::any_of(axis_.marks, [&](const Axis::Mark& mark) {
    return mark.width == 0 && cell_at(axis_.position(mark.value)) == cell;
  });
}

Interval walls_of(std::span<const Density> densities, const Axis& axis) {
  const auto wall_at = [&](double end, double outwards) {
    double inside = 0;
    double outside = 0;
    for (const Density& density : densities) {
      const auto level = [&](double offset) {
        const double x = axis.value(axis.position(end) + outwards * offset * wall_thickness);
        return density.model().column(axis.column).integral(x);
      };
      inside += std::abs(level(-1.2) - level(-0.2));
      outside += std::abs(level(1.2) - level(0.2));
    }
    return outside < wall_drop * inside ? end : outwards * infinity;
  };
  return {wall_at(axis.range.low - axis.step / 2, -1), wall_at(axis.range.high + axis.step / 2, 1)};
}

double calm_blur(const Density& density, const Axis& axis) {
  const auto peaks = [&](double blur) {
    return count_peaks(Gauge({&density, 1}, axis, trial_cells, blur).smooth_part(density));
  };
  // Peaks that outlast the widest blur are clusters, however many they are.
  const int allowed = std::max(most_peaks, peaks(blurs.back()));
  return *std::ranges::find_if(blurs, [&](double blur) { return peaks(blur) <= allowed; });
}

}  // namespace densketch::picture
