// Elementary functions built from + - * / alone. Maths libraries round differently from one another, so
// anything that reaches a mesh or a picture uses these. They are good to a few units in the last place.
#pragma once

#include "kernels/shared/portable.h"

namespace isolens::kernels {

inline constexpr double pi = 0x1.921fb54442d18p1;

struct SineCosine {
  double sine, cosine;
};

/// The angle is in whole turns, so that reducing it is exact and right angles give exact zeros.
ISOLENS_SHARED SineCosine sincos_turns(double turns) {
  const double quarters = floor(turns * 4 + 0.5);
  const double angle = (turns * 4 - quarters) * (pi / 2);
  double sine = 1;
  double cosine = 1;
  for (int power = 18; power > 0; power -= 2) {
    sine = 1 - sine * angle * angle / (power * (power + 1));
    cosine = 1 - cosine * angle * angle / (power * (power - 1));
  }
  sine *= angle;
  const double quadrant = quarters - 4 * floor(quarters / 4);
  if (quadrant == 0) return {sine, cosine};
  if (quadrant == 1) return {cosine, -sine};
  if (quadrant == 2) return {-sine, -cosine};
  return {-cosine, sine};
}

ISOLENS_SHARED SineCosine sincos_degrees(double degrees) { return sincos_turns(degrees / 360); }

// The logarithm of 2 is split in two parts, and whole multiples of the first are exact.
inline constexpr double ln2_head = 0x1.62e42feep-1;
inline constexpr double ln2_tail = 0x1.a39ef35793c76p-33;

ISOLENS_SHARED double exponential(double x) {
  x = clamped(x, -800.0, 800.0);
  const double doublings = floor(x / ln2_head + 0.5);
  const double rest = (x - doublings * ln2_head) - doublings * ln2_tail;
  double sum = 1;
  for (int power = 14; power > 0; --power) sum = 1 + sum * (rest / power);
  return ldexp(sum, static_cast<int>(doublings));
}

/// Gives zero below -87 and treats more than 88 as 88, which keeps the result a normal float.
ISOLENS_SHARED float exponential(float x) {
  const float bounded = clamped(x, -87.0F, 88.0F);
  const int doublings = round_to_int(bounded * 1.442695F);
  const auto whole = static_cast<float>(doublings);
  const float rest = (bounded - whole * 0x1.62e4p-1F) - whole * 0x1.7f7d1cp-20F;
  float sum = 1;
  for (int power = 7; power > 0; --power) sum = 1 + sum * (rest * (1.0F / static_cast<float>(power)));
  return x < -87 ? 0 : sum * float_from_bits(static_cast<uint32_t>(doublings + 127) << 23);
}

/// The natural logarithm of a positive, finite value.
ISOLENS_SHARED double logarithm(double x) {
  int doublings = 0;
  double mantissa = frexp(x, &doublings);
  if (mantissa < 0.7) {
    mantissa *= 2;
    --doublings;
  }
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  for (int power = 23; power > 0; power -= 2) sum = sum * ratio * ratio + 2.0 / power;
  return doublings * ln2_head + (sum * ratio + doublings * ln2_tail);
}

}  // namespace isolens::kernels
