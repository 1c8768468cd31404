#pragma once

// The mathematics of one gene, and of one error-controlled step. NVRTC reads this file, and has no standard headers.

#ifndef __CUDACC_RTC__
#include <cmath>
#endif

#include "core/host_device.hpp"

namespace warpscope::genes {

// These four are one instruction or two on a GPU. `larger` and `smaller` pass over a NaN in second place.
#ifdef __CUDA_ARCH__
__device__ inline float larger(float a, float b) { return fmaxf(a, b); }
__device__ inline float smaller(float a, float b) { return fminf(a, b); }
__device__ inline float quotient(float a, float b) { return __fdividef(a, b); }
__device__ inline float real_power(float base, float exponent) { return __powf(base, exponent); }
#else
HOST_DEVICE inline float larger(float a, float b) { return b > a ? b : a; }
HOST_DEVICE inline float smaller(float a, float b) { return b < a ? b : a; }
HOST_DEVICE inline float quotient(float a, float b) { return a / b; }
HOST_DEVICE inline float real_power(float base, float exponent) { return powf(base, exponent); }
#endif

// dx/dt = r (A + basal) / (1 + A + basal + I) - d x, where A and I are the n-th powers of a gene's two weighted sums.
struct Kinetics {
  float production;    // r
  float decay;         // d
  float exponent;      // n
  int whole_exponent;  // n again if it is a whole number under 8, or else 0

  // A trial level can be slightly negative, and that must not give NaN.
  [[nodiscard]] HOST_DEVICE float power(float sum) const {
    const float base = larger(0, sum);
    if (whole_exponent == 0) return real_power(base, exponent);
    const float square = base * base;
    const float low = ((whole_exponent & 1) != 0 ? base : 1) * ((whole_exponent & 2) != 0 ? square : 1);
    return (whole_exponent & 4) != 0 ? low * (square * square) : low;
  }

  // The share of its full production that a gene has. Dividing each term by the largest keeps the powers finite.
  [[nodiscard]] HOST_DEVICE float expression(float activators, float inhibitors, float basal) const {
    const float scale = quotient(1, larger(larger(1, activators), inhibitors));
    const float one = power(scale);
    const float on = power(activators * scale) + basal * one;
    return quotient(on, one + on + power(inhibitors * scale));
  }

  // A negative `basal` marks a gene that is held.
  [[nodiscard]] HOST_DEVICE float rate(float level, float activators, float inhibitors, float basal) const {
    return basal < 0 ? 0 : production * expression(activators, inhibitors, basal) - decay * level;
  }
};

// Kennedy, Carpenter and Lewis's low-storage Runge-Kutta pair RK4(3)5[2R+]C. All five stages have one form, and no
// stage's rates are kept: each is added to the result and to the error estimate, and gives the next trial levels.
constexpr int stage_count = 5;

struct StageWeights {
  float trial;
  float result;
  float error;  // the fourth-order weight less the third-order one

  // `stride` is the length of the step. Returns the next stage's trial level.
  HOST_DEVICE float apply(float rate, float stride, float& result_so_far, float& error_so_far) const {
    const float next = result_so_far + (trial * stride) * rate;
    result_so_far += (result * stride) * rate;
    error_so_far += (error * stride) * rate;
    return next;
  }
};

HOST_DEVICE constexpr StageWeights make_weights(double trial, double fourth, double third) {
  return {static_cast<float>(trial), static_cast<float>(fourth), static_cast<float>(fourth - third)};
}

HOST_DEVICE constexpr StageWeights weights_of(int stage) {
  switch (stage) {
    case 0:
      return make_weights(970286171893. / 4311952581923, 1153189308089. / 22510343858157,
                          1016888040809. / 7410784769900);
    case 1:
      return make_weights(6584761158862. / 12103376702013, 1772645290293. / 4653164025191,
                          11231460423587. / 58533540763752);
    case 2:
      return make_weights(2251764453980. / 15575788980749, -1672844663538. / 4480602732383,
                          -1563879915014. / 6823010717585);
    case 3:
      return make_weights(26877169314380. / 34165994151039, 2114624349019. / 3568978502595,
                          606302364029. / 971179775848);
    default: return make_weights(0, 5198255086312. / 14908931495163, 1097981568119. / 3980877426909);
  }
}

// What the strides of one step of the engine are held to.
struct Pacing {
  static constexpr float tolerance = 2e-7F;  // this tight, an oscillator keeps its phase for dozens of periods

  float duration;
  float longest_stride;  // well inside the method's stable range for decay alone
  float small_level;     // under this, the error allowed is absolute rather than relative

  // Over 1 is too much.
  [[nodiscard]] HOST_DEVICE float error_share(float error, float level) const {
    return quotient(fabsf(error), tolerance * (small_level + level));
  }
};

// Where one run is within a step. Each run has its own strides.
struct alignas(16) Clock {
  static constexpr float safety = 0.9F;
  static constexpr float most_shrinking = 0.2F;
  static constexpr float most_growth = 5;

  float elapsed;
  float proposal;  // for the next stride
  float error;     // the largest share among the genes, in this attempt
  unsigned attempts;

  [[nodiscard]] HOST_DEVICE bool arrived(const Pacing& pacing) const { return elapsed >= pacing.duration; }
  [[nodiscard]] HOST_DEVICE bool accepts() const { return error <= 1; }

  // What is left is cut into equal strides, so that the last is no sliver and ends exactly on time.
  [[nodiscard]] HOST_DEVICE float stride(const Pacing& pacing) const {
    const float left = pacing.duration - elapsed;
    return left / larger(1, ceilf(left / proposal));
  }

  // Ends an attempt. The error goes with the fourth power of the stride.
  HOST_DEVICE void tick(const Pacing& pacing) {
    const float taken = stride(pacing);
    const float factor = smaller(most_growth, larger(most_shrinking, safety / sqrtf(sqrtf(error))));
    if (accepts()) elapsed = taken >= pacing.duration - elapsed ? pacing.duration : elapsed + taken;
    proposal = smaller(pacing.longest_stride, factor < 1 ? taken * factor : larger(proposal, taken * factor));
    error = 0;
    ++attempts;
  }
};

}  // namespace warpscope::genes
