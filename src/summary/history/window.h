#pragma once

#include <cmath>
#include <map>
#include <span>

#include "summary/history/clock.h"
#include "summary/history/synopsis.h"

namespace densketch {

/// The rows of a sliding window, as a ring of panes. A pane goes as soon as any of it is too old,
/// so no row outstays the window, and the oldest pane's worth may leave early.
class Window {
 public:
  /// Each pane has an equal share of the memory, so wider tables, which need more, have fewer.
  static std::size_t panes_for(std::size_t columns) { return columns <= 2 ? 16 : 8; }

  Window() = default;
  /// `whole` is a blank synopsis for all the panes together.
  Window(Synopsis pane, Synopsis whole, double length);

  double memory() const { return pane_length_ * count_; }
  void add(const Times& times, double now, std::span<const ColumnSpec> columns);
  /// `offset` is added to the other's times.
  void merge(const Window& other, double offset, double now);

  Synopsis merged() const;
  /// By their numbers, which count from time zero, so that those of any two windows line up.
  const std::map<double, Synopsis>& panes() const { return panes_; }

  template <class Archive>
  void fields(Archive& archive) {
    std::vector<double> numbers;
    numbers.reserve(panes_.size());
    for (const auto& [number, pane] : panes_) numbers.push_back(number);
    archive(numbers);
    archive.require(real(numbers.size()) <= count_);
    for (const double number : numbers) {
      archive.require(std::isfinite(number));
      archive(panes_.try_emplace(number, blank_pane_).first->second);
    }
  }

 private:
  double number_at(double time) const { return std::floor(time / pane_length_); }
  /// Drops the panes that are too old, and returns the number of the oldest that may stay.
  double expire(double now);
  Synopsis& pane(double number);
  void add_to(double number, const Batch& rows, std::span<const ColumnSpec> columns);
  /// Series merge only on one box, so the first that a pane settles on serves for all.
  void share_box(const Synopsis& source);

  Synopsis blank_pane_;
  Synopsis blank_whole_;
  double count_ = 0;
  double pane_length_ = 0;
  std::map<double, Synopsis> panes_;
};

}  // namespace densketch
