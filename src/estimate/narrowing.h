#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "estimate/model.h"

namespace densketch {

/// Makes models of a few of a wide model's columns, and keeps the latest. One mixture cannot follow
/// every pair of many columns, least of all discrete ones, and a model of just those can.
class Narrowing {
 public:
  using Make = std::function<Model(std::span<const std::size_t>)>;

  explicit Narrowing(Make make) : make_(std::move(make)) {}

  Model of(std::span<const std::size_t> columns) const {
    std::unique_lock guard(lock_);
    const std::vector key(columns.begin(), columns.end());
    if (made_.size() >= most_kept && !made_.contains(key)) made_.clear();
    const Lazy<Model> model =
        made_.try_emplace(key, [this, key] { return make_(key); }).first->second;
    guard.unlock();
    return *model;
  }

 private:
  static constexpr std::size_t most_kept = 16;

  Make make_;
  mutable std::mutex lock_;
  mutable std::map<std::vector<std::size_t>, Lazy<Model>> made_;
};

}  // namespace densketch
