#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "base/threads.h"

namespace densketch {

/// A value that is made on first use, by one thread. Copies share it.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  explicit Lazy(std::function<T()> make) : state_(std::make_shared<State>()) {
    state_->make = std::move(make);
  }
  static Lazy of(T value) {
    Lazy lazy(nullptr);
    lazy.state_->made = &lazy.state_->value.emplace(std::move(value));
    return lazy;
  }

  const T& operator*() const {
    if (const T* made = state_->made.load(std::memory_order_acquire)) return *made;
    const std::scoped_lock guard(state_->lock);
    if (state_->made == nullptr) {
      isolated([&] { state_->made = &state_->value.emplace(state_->make()); });
      state_->make = nullptr;
    }
    return *state_->made;
  }
  const T* operator->() const { return &**this; }

  template <class Archive>
  void fields(Archive& archive) {
    if constexpr (Archive::reads) {
      T value;
      archive(value);
      *this = of(std::move(value));
    } else {
      archive(**this);
    }
  }

 private:
  struct State {
    std::function<T()> make;
    std::optional<T> value;
    std::atomic<const T*> made = nullptr;
    std::mutex lock;
  };

  std::shared_ptr<State> state_;
};

}  // namespace densketch
