#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/numbers.h"
#include "input/kept_rows.h"

namespace densketch::cli {

/// The highest scores so far, and their rows. Of equal ones, the earlier wins.
class Strangest {
 public:
  explicit Strangest(std::size_t count) : count_(count) {}

  void offer(const input::PassingRows& rows, std::span<const double> scores) {
    std::vector<std::size_t> contenders;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      if (scores[i] <= bar_) continue;
      contenders.push_back(i);
      entries_.push_back({scores[i], seen_ + i});
    }
    kept_.add(rows, contenders, seen_);
    seen_ += scores.size();
    if (entries_.size() / 2 > count_) trim();
  }

  /// In the order of the input.
  const input::KeptRows& rows() {
    trim();
    return kept_;
  }

 private:
  struct Entry {
    double score;
    std::uint64_t position;
  };

  void trim() {
    if (entries_.size() <= count_) return;
    std::ranges::stable_sort(entries_, std::greater(), &Entry::score);
    entries_.resize(count_);
    bar_ = entries_.back().score;
    std::vector<std::uint64_t> positions(count_);
    std::ranges::transform(entries_, positions.begin(), &Entry::position);
    std::ranges::sort(positions);
    kept_.retain(positions);
  }

  std::size_t count_;
  std::uint64_t seen_ = 0;
  double bar_ = -infinity;
  std::vector<Entry> entries_;
  input::KeptRows kept_;
};

}  // namespace densketch::cli
