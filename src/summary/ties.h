#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace densketch {

inline constexpr std::size_t max_atoms = 32;

/// Why the values of a column repeat.
struct Ties {
  /// The unit that values were rounded to, or 0. Each value is spread over one step, or a fine
  /// grid would show a comb.
  double step = 0;
  /// Values with a mass of their own, such as the zero of "no tip"; the heaviest first. They are
  /// counted apart from the smooth part.
  std::vector<double> atoms = {};

  bool is_atom(double value) const;
  bool operator==(const Ties&) const = default;

  template <class Archive>
  void fields(Archive& archive) {
    archive(step, atoms);
    archive.require(step >= 0 && atoms.size() <= max_atoms);
  }
};

/// A value, and how many rows of a sample have it.
struct Repeat {
  double value;
  double count;
};

/// The distinct values of a sorted sample, in order.
std::vector<Repeat> repeats_in(std::span<const double> sorted);

/// Whether a sorted sample has several values, each once. It then has no step and no atom.
bool is_untied(std::span<const double> sorted);

double find_step(std::span<const Repeat> repeats);

/// An atom holds `least_share` of the rows. Those of `earlier` stay on less, since mass that leaves
/// an atom cannot return.
std::vector<double> find_atoms(std::span<const Repeat> repeats, double step, const Ties& earlier,
                               double least_share);

}  // namespace densketch
