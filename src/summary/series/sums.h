#pragma once

#include <cstddef>
#include <span>

#include "base/buffer.h"
#include "summary/series/basis.h"
#include "summary/series/sieve.h"

namespace densketch {

/// For each function of a basis, the sum over the rows of its value times their weight. Divided by
/// the weight these are sample means, so adding to them is the recursive update of Caudle, Karlsson
/// and Pyeatt's equation 12. A row touches only the functions whose support holds it.
class SeriesSums {
 public:
  SeriesSums() = default;
  explicit SeriesSums(Basis basis);

  /// Takes the rows from `first` on.
  void add(const Batch& rows, std::size_t first = 0);
  /// The other must have the same basis.
  void merge(const SeriesSums& other);
  void scale(double factor);

  const Basis& basis() const { return basis_; }
  std::span<const double> sums() const { return {sums_.data(), basis_.size()}; }
  const Sieve::Counts& counts() const { return counts_; }
  std::size_t bytes() const { return sums_.size() * sizeof(double); }

  template <class Archive>
  void fields(Archive& archive) {
    archive(basis_, counts_, sums_);
    archive.require(sums_.size() == basis_.padded_size());
  }

 private:
  void add_range(const Batch& rows, std::size_t begin, std::size_t end);

  Basis basis_;
  Sieve::Counts counts_;
  Buffer<double> sums_;
};

}  // namespace densketch
