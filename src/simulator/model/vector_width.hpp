#pragma once

// Loops over a warp's lanes are several times faster with AVX2 and FMA, which the build may not assume.
namespace warpscope::simulator {

template <auto function>
struct WithAvx2;

template <class Result, class... Arguments, Result (*function)(Arguments...)>
struct WithAvx2<function> {
  [[gnu::target("avx2,bmi,bmi2,f16c,fma"), gnu::flatten]] static Result call(Arguments... arguments) {
    return function(arguments...);
  }
};

// `function`, or a copy of it that is compiled for AVX2 if this processor has that.
template <auto function>
auto fastest() -> decltype(function) {
  return __builtin_cpu_supports("x86-64-v3") ? WithAvx2<function>::call : function;
}

}  // namespace warpscope::simulator
