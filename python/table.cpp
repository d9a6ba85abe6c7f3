#include "table.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>

#include "densketch/error.h"

namespace densketch::python {

namespace nb = nanobind;

Column column_of(const Array& array, std::size_t index) {
  // In the order of `Type`.
  constexpr std::array types = {nb::dtype<double>(),        nb::dtype<float>(),
                                nb::dtype<std::int8_t>(),   nb::dtype<std::int16_t>(),
                                nb::dtype<std::int32_t>(),  nb::dtype<std::int64_t>(),
                                nb::dtype<std::uint8_t>(),  nb::dtype<std::uint16_t>(),
                                nb::dtype<std::uint32_t>(), nb::dtype<std::uint64_t>()};
  const auto type = std::find(types.begin(), types.end(), array.dtype());
  if (type == types.end()) throw Error("the array does not hold real numbers");
  const auto item = static_cast<std::ptrdiff_t>(array.itemsize());
  const std::ptrdiff_t across = array.ndim() == 2 ? array.stride(1) * item : 0;
  return {
      .data = static_cast<const char*>(array.data()) + static_cast<std::ptrdiff_t>(index) * across,
      .type = static_cast<Type>(type - types.begin()),
      .stride = array.stride(0) * item};
}

nb::object labels_of(const nb::capsule& stream, int threads) {
  ArrowReader reader(*static_cast<ArrowArrayStream*>(stream.data("arrow_array_stream")));
  std::optional<CodedColumn> labels = [&] {
    const nb::gil_scoped_release unlocked;
    return reader.read_labels(threads);
  }();
  if (!labels) return nb::none();
  using Codes = std::vector<std::uint32_t>;
  auto* codes = new Codes(std::move(labels->codes));
  const nb::capsule owner(codes, [](void* held) noexcept { delete static_cast<Codes*>(held); });
  return nb::make_tuple(
      nb::ndarray<nb::numpy, std::uint32_t>(codes->data(), {codes->size()}, owner), labels->values);
}

Table::Table(std::vector<Array> arrays) : arrays_(std::move(arrays)), rows_(0) {
  for (const Array& array : arrays_) {
    if (array.ndim() < 1 || array.ndim() > 2)
      throw Error("expected an array of shape (n,) or (n, d)");
    if (array.shape(0) != arrays_[0].shape(0)) throw Error("the columns differ in length");
    rows_ = array.shape(0);
  }
}

Table::Table(const nb::capsule& stream, std::optional<std::size_t> rows)
    : rows_(rows), stream_(stream) {
  reader_.emplace(*static_cast<ArrowArrayStream*>(stream.data("arrow_array_stream")));
}

void Table::for_each(const std::function<void(const Batch&)>& visit) {
  if (reader_) {
    reader_->read(chosen_, visit);
    return;
  }
  Batch batch{.rows = rows().value_or(0)};
  for (const Array& array : arrays_) {
    for (std::size_t j = 0; j < (array.ndim() == 2 ? array.shape(1) : 1); ++j) {
      batch.columns.push_back(column_of(array, j));
    }
  }
  visit(batch);
}

}  // namespace densketch::python
