#pragma once

#include <optional>

#include "estimate/law.h"

namespace densketch {

/// The product of the bases. It is the law of every single column.
struct Independent {
  static void evaluate(Bases bases, const Batch& points, Scale scale, double* out);
  static void masses(Bases bases, const Axes& edges, double* out);
  static Drawer drawer(Bases bases);

  static std::optional<Independent> marginal(Bases /*bases*/,
                                             std::span<const std::size_t> /*columns*/) {
    return Independent();
  }
  static std::optional<Conditioned<Independent>> conditional(
      Bases bases, std::span<const Restriction> restrictions) {
    return {{{}, picked(bases, free_columns(restrictions, bases.size())), {}}};
  }

  static bool suits(Bases /*bases*/) { return true; }
  static std::size_t bytes() { return 0; }

  template <class Archive>
  void fields(Archive& /*archive*/) {}
};

}  // namespace densketch
