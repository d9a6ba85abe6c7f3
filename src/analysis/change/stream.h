#pragma once

#include <optional>
#include <vector>

#include "analysis/change/counter.h"
#include "analysis/change/digest.h"
#include "analysis/change/monitor.h"
#include "analysis/change/sample.h"

namespace densketch::change {

/// Takes rows to the monitor, a window at a time. The first rows are held until there are enough to
/// place the cells by, and are then replayed. Later, small batches are held until they fill a
/// block.
class Stream {
 public:
  Stream() = default;
  explicit Stream(std::size_t width) : held_(width) {}

  /// Rows of the open window, with keys in place of texts.
  void add(const Batch& rows, Setting& setting);
  /// Returns the window's score, or NaN.
  double close(Pace pace, Setting& setting);
  /// Ends the warm-up. The open window joins the reference if it is trusted, and is dropped if not.
  void arm(bool is_trusted, Setting& setting);
  /// Takes a reference in place of any rows.
  void arm(const Digest& reference, Setting& setting);

  bool is_placed() const { return monitor_.has_value(); }
  void report(ChangeStatus& status) const;
  /// Those of a column, wherever they are kept. It counts any held rows first.
  std::vector<const Frequent*> frequent_values(std::size_t column);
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
  Monitor& lay_out(const Batch& rows, const Setting& setting);
  void count_rows(const Layout& layout, const Batch& rows);
  void count_held(const Layout& layout);
  Window take_window(const Layout& layout, const Setting& setting);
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
