#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "densketch/change.h"
#include "report/recent_rows.h"

namespace densketch::report {

/// What a watch has lately seen. One thread posts to it and others read it, and none holds it for
/// longer than a copy takes.
class Board {
 public:
  struct Entry {
    /// From 1, in order.
    std::uint64_t id = 0;
    Event event = {};
    /// The rows before and after; empty if the event has no picture, or no longer.
    std::vector<Windows> sides = {};
  };

  struct News {
    std::shared_ptr<const Schema> schema = std::make_shared<Schema>();
    /// That of the stream's times.
    Notation time = Notation::timestamp;
    ChangeStatus status = {};
    /// The latest of each, oldest first.
    std::deque<Check> checks = {};
    std::deque<std::shared_ptr<const Entry>> entries = {};
    std::map<EventKind, std::uint64_t> counts = {};
  };

  /// Until it is started, a board is blank.
  void start(const ChangeDetector& detector, Notation time);
  /// Takes the batch that the detector has just been given, and the events that came of it.
  void post(const ChangeDetector& detector, const Batch& rows, std::span<const Event> events);

  News news() const;
  Windows latest_rows() const;

 private:
  void add(const Event& event);
  std::vector<Windows> sides_of(const Event& event);

  mutable std::mutex mutex_;
  News news_;
  RecentRows recent_{0};
  /// What a slow drift is measured from.
  Windows anchor_;
};

}  // namespace densketch::report
