#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/buffer.h"
#include "densketch/error.h"

namespace densketch {

// A saved record lists its fields once, in a member template `fields(Archive&)`, and that list
// both writes and reads it. docs/format.md gives the encodings.

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8,
              "numbers are copied to the file as they lie in memory");

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class Writer {
 public:
  static constexpr bool reads = false;

  explicit Writer(std::string& bytes) : bytes_(bytes) {}

  template <class... Fields>
  void operator()(const Fields&... fields) {
    (write(fields), ...);
  }
  void require(bool /*condition*/) {}

  /// The first `count` values, as runs of zeros and of others. Most of a joint grid is empty.
  template <class T>
  void sparse(const Buffer<T>& values, std::size_t count, std::size_t /*padding*/) {
    for (std::size_t i = 0; i < count;) {
      const std::size_t start = i;
      while (i < count && values[i] == 0) ++i;
      const std::size_t first = i;
      while (i < count && values[i] != 0) ++i;
      (*this)(static_cast<std::uint32_t>(first - start), static_cast<std::uint32_t>(i - first));
      append(values.data() + first, i - first);
    }
  }

 private:
  template <class T>
  void append(const T* items, std::size_t count) {
    if (count > 0) bytes_.append(reinterpret_cast<const char*>(items), count * sizeof(T));
  }

  template <class... Ts>
  void write(const std::variant<Ts...>& field) {
    write(static_cast<std::uint8_t>(field.index()));
    std::visit([&](const auto& held) { write(held); }, field);
  }

  template <class T>
  void write(const T& field) {
    if constexpr (Scalar<T>) {
      append(&field, 1);
    } else if constexpr (requires { field.has_value(); }) {
      write(field.has_value());
      if (field) write(*field);
    } else if constexpr (requires { typename T::value_type; }) {
      write(field.size());
      if constexpr (Scalar<typename T::value_type>) {
        append(field.data(), field.size());
      } else {
        for (const auto& item : field) write(item);
      }
    } else {
      const_cast<T&>(field).fields(*this);
    }
  }

  std::string& bytes_;
};

class Reader {
 public:
  static constexpr bool reads = true;

  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (read(fields), ...);
  }
  static void require(bool condition) {
    if (!condition) throw Error("the sketch is corrupt: its contents do not fit together");
  }

  /// Reads `count` values, and adds `padding` zeros.
  template <class T>
  void sparse(Buffer<T>& values, std::size_t count, std::size_t padding) {
    values.assign(count + padding, T{0});
    for (std::size_t i = 0; i < count;) {
      std::uint32_t zeros = 0;
      std::uint32_t others = 0;
      (*this)(zeros, others);
      require(i + zeros + others <= count);
      copy(values.data() + i + zeros, others);
      i += std::size_t{zeros} + others;
    }
    for (const T value : values) require(value >= 0);
  }

  std::string_view take(std::size_t count) {
    require(count <= bytes_.size());
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }
  bool at_end() const { return bytes_.empty(); }

 private:
  template <class T>
  void copy(T* items, std::size_t count) {
    take(count * sizeof(T)).copy(reinterpret_cast<char*>(items), std::string_view::npos);
  }

  template <class... Ts>
  void read(std::variant<Ts...>& field) {
    std::uint8_t index = 0;
    read(index);
    require(index < sizeof...(Ts));
    std::size_t place = 0;
    ((place++ == index ? read(field.template emplace<Ts>()) : void()), ...);
  }

  template <class T>
  void read(T& field) {
    if constexpr (std::is_same_v<T, bool>) {
      field = take(1)[0] != 0;
    } else if constexpr (Scalar<T>) {
      copy(&field, 1);
    } else if constexpr (requires { field.has_value(); }) {
      bool present = false;
      read(present);
      typename T::value_type value{};
      if (present) read(value);
      field = present ? T(std::move(value)) : T();
    } else if constexpr (requires { typename T::value_type; }) {
      std::size_t count = 0;
      read(count);
      field.clear();
      if constexpr (Scalar<typename T::value_type>) {
        require(count <= bytes_.size() / sizeof(typename T::value_type));
        field.resize(count);
        copy(field.data(), count);
      } else {
        // One at a time, so that a false count runs out of bytes before it runs out of memory.
        while (field.size() < count) read(field.emplace_back());
      }
    } else {
      field.fields(*this);
    }
  }

  std::string_view bytes_;
};

}  // namespace densketch
