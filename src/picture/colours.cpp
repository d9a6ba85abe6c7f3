#include <algorithm>
#include <cmath>
#include <numbers>

#include "picture/picture.h"

namespace densketch::picture {
namespace {

/// A colour in Ottosson's Oklab, where equal steps look equal. The hue is in degrees.
Colour from_oklab(double lightness, double chroma, double hue) {
  const double a = chroma * std::cos(hue * std::numbers::pi / 180);
  const double b = chroma * std::sin(hue * std::numbers::pi / 180);
  const double l = std::pow(lightness + 0.39634 * a + 0.21580 * b, 3);
  const double m = std::pow(lightness - 0.10556 * a - 0.06385 * b, 3);
  const double s = std::pow(lightness - 0.08948 * a - 1.29149 * b, 3);
  const auto encoded = [](double light) {
    light = std::clamp(light, 0.0, 1.0);
    const double level =
        light < 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
    return static_cast<std::uint8_t>(std::lround(255 * level));
  };
  return {encoded(4.07674 * l - 3.30771 * m + 0.23097 * s),
          encoded(-1.26844 * l + 2.60976 * m - 0.34132 * s),
          encoded(-0.00420 * l - 0.70342 * m + 1.70761 * s)};
}

constexpr double lightness_of(Background background) {
  return background == Background::light ? 0.99 : 0.2;
}

}  // namespace

Colour shade_colour(double shade, Background background) {
  // Lightness changes evenly. The hue runs between yellow and indigo, by way of green and blue.
  const double t = std::clamp(shade, 0.0, 1.0);
  const bool is_light = background == Background::light;
  const double lightness = std::lerp(lightness_of(background), is_light ? 0.3 : 0.94, t);
  const double chroma = 0.125 * (1 - std::exp(-5 * t)) + (is_light ? 0 : 0.012 + 0.03 * t * t * t);
  return from_oklab(lightness, chroma,
                    is_light ? std::lerp(130, 285, t) : 275 - 170 * t * std::sqrt(t));
}

Colour difference_colour(double difference, Background background) {
  constexpr double blue = 250;
  constexpr double orange = 45;
  const double t = std::min(std::abs(difference), 1.0);
  const double full = background == Background::light ? 0.56 : 0.74;
  return from_oklab(std::lerp(lightness_of(background), full, t), 0.15 * t,
                    difference < 0 ? blue : orange);
}

}  // namespace densketch::picture
