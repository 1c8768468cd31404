#pragma once

// The equation of one gene, and the adaptive Runge-Kutta method that integrates it.
//
// A "level" is a gene's expression level, x. A "run" is one member of an ensemble: the network with one set of weights
// and starting levels. A "step" is a step of the engine, which is a fixed interval of time. Each run crosses a step in
// "substeps" of size dt, which it chooses to keep its error within the tolerance. An "attempt" computes one substep,
// which is then accepted or rejected.
//
// NVRTC compiles this file too, and has no standard headers.

#ifndef __CUDACC_RTC__
#include <cmath>
#endif

#include "core/host_device.hpp"

namespace warpscope::genes {

// Each of these takes one or two instructions on a GPU. `larger` and `smaller` return `a` if `b` is NaN.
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

// The equation of one gene: dx/dt = r (A + basal) / (1 + A + basal + I) - d x. A is the n-th power of the weighted sum
// of its activators' levels, and I the same for its inhibitors.
struct Kinetics {
  float production;    // r
  float decay;         // d
  float exponent;      // n
  int whole_exponent;  // n again if it is a whole number under 8, or else 0

  // Returns sum^n. A trial level can be slightly negative, so the sum is clamped at 0 to avoid a NaN.
  [[nodiscard]] HOST_DEVICE float power(float sum) const {
    const float base = larger(0, sum);
    if (whole_exponent == 0) return real_power(base, exponent);
    const float square = base * base;
    const float low = ((whole_exponent & 1) != 0 ? base : 1) * ((whole_exponent & 2) != 0 ? square : 1);
    return (whole_exponent & 4) != 0 ? low * (square * square) : low;
  }

  // Returns the fraction of its full production that a gene has. The sums are first divided by the largest of them and
  // 1, which keeps the powers finite.
  [[nodiscard]] HOST_DEVICE float expression(float activators, float inhibitors, float basal) const {
    const float scale = quotient(1, larger(larger(1, activators), inhibitors));
    const float one = power(scale);
    const float on = power(activators * scale) + basal * one;
    return quotient(on, one + on + power(inhibitors * scale));
  }

  // Returns dx/dt. A negative `basal` marks a gene that is held at a fixed level.
  [[nodiscard]] HOST_DEVICE float rate(float level, float activators, float inhibitors, float basal) const {
    return basal < 0 ? 0 : production * expression(activators, inhibitors, basal) - decay * level;
  }
};

// Kennedy, Carpenter and Lewis's low-storage Runge-Kutta pair RK4(3)5[2R+]C. All five stages have the same form, and no
// stage's rates are stored: each rate is added to the result and to the error estimate, and gives the "trial" level at
// which the next stage is evaluated.
constexpr int stage_count = 5;

struct StageWeights {
  float trial;
  float result;
  float error;  // the fourth-order weight less the third-order one

  // Adds one stage's rate to the result and the error of a substep of size `dt`. Returns the next stage's trial level.
  HOST_DEVICE float apply(float rate, float dt, float& result_so_far, float& error_so_far) const {
    const float next = result_so_far + (trial * dt) * rate;
    result_so_far += (result * dt) * rate;
    error_so_far += (error * dt) * rate;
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

// The length of one step, and the limits on the size and the error of its substeps. They are the same for every run.
struct SubstepLimits {
  static constexpr float tolerance = 2e-7F;  // this tight, an oscillator keeps its phase for dozens of periods

  float duration;     // of the step
  float longest_dt;   // well inside the method's region of stability for pure decay
  float small_level;  // under this, the error allowed is absolute rather than relative

  // Returns the error divided by the error that is allowed at this level. A ratio over 1 rejects the substep.
  [[nodiscard]] HOST_DEVICE float error_ratio(float error, float level) const {
    return quotient(fabsf(error), tolerance * (small_level + level));
  }
};

// The step-size controller of one run: how far the run is through the step, and the size of its next substep.
struct alignas(16) SubstepController {
  static constexpr float safety = 0.9F;
  static constexpr float most_shrinking = 0.2F;
  static constexpr float most_growth = 5;

  float elapsed;      // time since the start of the step
  float proposed_dt;  // the largest size for the next substep
  float error;        // the largest error_ratio() among the genes, in this attempt

  [[nodiscard]] HOST_DEVICE bool at_step_end(const SubstepLimits& limits) const { return elapsed >= limits.duration; }
  [[nodiscard]] HOST_DEVICE bool accepts() const { return error <= 1; }

  // Returns the size of the next substep. The rest of the step is cut into equal substeps, so that the last one is not
  // tiny and ends exactly at the step's end.
  [[nodiscard]] HOST_DEVICE float next_dt(const SubstepLimits& limits) const {
    const float left = limits.duration - elapsed;
    return left / larger(1, ceilf(left / proposed_dt));
  }

  // Moves time on if the attempt is accepted, and proposes the next size. The error estimate is proportional to the
  // fourth power of dt, hence the fourth root.
  HOST_DEVICE void finish_attempt(const SubstepLimits& limits) {
    const float taken = next_dt(limits);
    const float factor = smaller(most_growth, larger(most_shrinking, safety / sqrtf(sqrtf(error))));
    if (accepts()) elapsed = taken >= limits.duration - elapsed ? limits.duration : elapsed + taken;
    proposed_dt = smaller(limits.longest_dt, factor < 1 ? taken * factor : larger(proposed_dt, taken * factor));
    error = 0;
  }
};

}  // namespace warpscope::genes
