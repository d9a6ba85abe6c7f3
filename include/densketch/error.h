#pragma once

#include <stdexcept>

namespace densketch {

/// Bad input or usage. The message is one line, fit to show to a user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace densketch
