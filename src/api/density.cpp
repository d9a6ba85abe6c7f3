#include "densketch/density.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "api/checks.h"
#include "base/threads.h"
#include "estimate/model.h"

namespace densketch {
namespace {

void evaluate(const Model& model, int threads, const Batch& points, Scale scale,
              std::span<double> out) {
  check_width("the points have", points.columns.size(), model.rank());
  check_room(out, points.rows);
  with_threads(threads, [&] { model.evaluate(points, scale, out.data()); });
}

void map_column(const Model& model, int threads, std::size_t column,
                void (Marginal::*function)(const double*, std::size_t, double*) const,
                std::span<const double> in, std::span<double> out) {
  check_column(column, model.rank());
  const Marginal& marginal = model.column(column);
  check_room(out, in.size());
  with_threads(threads, [&] {
    for_ranges(in.size(), 8 * block_rows, [&](std::size_t begin, std::size_t end) {
      for (; begin < end; begin += block_rows) {
        (marginal.*function)(&in[begin], std::min(block_rows, end - begin), &out[begin]);
      }
    });
  });
}

}  // namespace

Density::Density(std::shared_ptr<const Model> model, std::vector<ColumnSpec> specs, int threads)
    : model_(std::move(model)),
      specs_(std::make_shared<std::vector<ColumnSpec>>(std::move(specs))),
      threads_(threads) {}

Density Density::renamed(std::span<const std::string> names) const {
  check_width("the names are for", names.size(), columns());
  std::vector<ColumnSpec> named = specs();
  for (std::size_t j = 0; j < named.size(); ++j) named[j].name = names[j];
  return {model_, std::move(named), threads_};
}

void Density::pdf(const Batch& points, std::span<double> out) const {
  evaluate(*model_, threads_, points, Scale::linear, out);
}

void Density::logpdf(const Batch& points, std::span<double> out) const {
  evaluate(*model_, threads_, points, Scale::log, out);
}

Axes Density::axes(std::size_t points, std::span<const Interval> box) const {
  if (!box.empty()) check_width("the box has", box.size(), columns());
  if (points < 2) throw Error("a grid needs at least 2 points a column");
  if (std::pow(real(points), real(columns())) > real(max_grid_points)) {
    throw Error("a grid of " + std::to_string(points) + " points along each of " +
                std::to_string(columns()) + " columns is past the limit of " +
                std::to_string(max_grid_points) + " in all");
  }
  Axes axes(columns(), std::vector<double>(points));
  with_threads(threads_, [&] { model_->law(); });
  for (std::size_t j = 0; j < columns(); ++j) {
    Interval side = model_->view(j);
    if (!box.empty() && !std::isinf(box[j].low)) side.low = box[j].low;
    if (!box.empty() && !std::isinf(box[j].high)) side.high = box[j].high;
    if (!(side.low < side.high)) throw Error("a side of the grid's box is empty");
    for (std::size_t i = 0; i < points; ++i) {
      axes[j][i] = std::lerp(side.low, side.high, real(i) / real(points - 1));
    }
  }
  return axes;
}

void Density::pdf(const Axes& axes, std::span<double> out) const {
  check_width("the grid has", axes.size(), columns());
  check_room(out, size_of(axes));
  if (!out.empty()) with_threads(threads_, [&] { model_->evaluate(axes, out.data()); });
}

void Density::cdf(std::size_t column, std::span<const double> x, std::span<double> out) const {
  map_column(*model_, threads_, column, &Marginal::cdf, x, out);
}

void Density::quantile(std::size_t column, std::span<const double> p, std::span<double> out) const {
  if (!std::ranges::all_of(p, [](double value) { return value >= 0 && value <= 1; })) {
    throw Error("a quantile's probability must be from 0 to 1");
  }
  map_column(*model_, threads_, column, &Marginal::quantile, p, out);
}

std::vector<PointMass> Density::point_masses(std::size_t column) const {
  check_column(column, columns());
  std::vector<PointMass> masses;
  for (const Atom& atom : model_->column(column).atoms()) masses.push_back({atom.value, atom.mass});
  return masses;
}

double Density::step(std::size_t column) const {
  check_column(column, columns());
  return model_->column(column).unit();
}

}  // namespace densketch
