#pragma once

#include <optional>
#include <vector>

#include "analysis/change/monitor.h"
#include "analysis/change/sample.h"

namespace densketch::change {

/// Takes rows to the monitor, a window at a time. The first rows are held until there are enough to
/// place the cells by, and are then replayed.
class Stream {
 public:
  Stream() = default;
  explicit Stream(std::size_t width) : held_(width) {}

  /// Rows of the open window, with keys in place of texts.
  void add(const Batch& rows, Setting& setting);
  /// Returns the window's score, or NaN.
  double close(Pace pace, Setting& setting);
  /// Ends the warm-up. Each row of the open window joins the reference as so many rows.
  void arm(double worth, Setting& setting);

  bool holds_rows() const { return !monitor_; }
  void report(ChangeStatus& status) const;
  /// Those of a column, wherever they are kept.
  std::vector<const Frequent*> frequent_values(std::size_t column) const;
  bool fits(const Schema& schema) const;

  template <class Archive>
  void fields(Archive& archive) {
    archive(held_, held_windows_, monitor_, windows_);
    if (monitor_) archive(counter_, sample_);
  }

 private:
  struct HeldWindow {
    std::size_t end = 0;
    Pace pace = {};

    template <class Archive>
    void fields(Archive& archive) {
      archive(end, pace);
    }
  };

  Monitor& place(Setting& setting);
  void start_sample(const Setting& setting);

  Rows held_;
  std::vector<HeldWindow> held_windows_;
  std::optional<Monitor> monitor_;
  std::uint64_t windows_ = 0;
  /// Of the open window.
  Counter counter_;
  RowSample sample_;
};

}  // namespace densketch::change
