#pragma once

#include <functional>
#include <optional>
#include <variant>

#include "summary/history/fading.h"
#include "summary/history/window.h"

namespace densketch {

/// What is remembered of a stream: all of it, a fading past, or a window.
class History {
 public:
  /// Throws if the options make no sense, or do not fit in their memory. It settles their series.
  History(std::vector<ColumnSpec> columns, Options& options, Needs needs);

  /// `lifetime` counts every row that has come, these too when it returns. Bad input throws, and
  /// changes neither.
  void add(const Batch& rows, Tally& lifetime);
  /// The other must forget in the same way.
  void merge(const History& other, const Tally& lifetime);

  /// What counts now, with no rows waiting. It may be made in `spare`.
  const Synopsis& present(std::optional<Synopsis>& spare) const;
  /// Calls `visit` with each synopsis that is kept.
  void for_each_synopsis(const std::function<void(const Synopsis&)>& visit) const;
  const Clock& clock() const { return clock_; }

  /// The constructor's arguments are not among the fields: read into a history made with them.
  template <class Archive>
  void fields(Archive& archive) {
    archive(clock_);
    std::visit([&](auto& kept) { archive(kept); }, kept_);
  }

 private:
  std::vector<ColumnSpec> columns_;
  bool by_time_;
  Clock clock_;
  std::variant<Synopsis, Fading, Window> kept_;
};

}  // namespace densketch
