#pragma once

#include "simulator/model/launch.hpp"
#include "ui/widgets/theme.hpp"

namespace warpscope::ui::colours {

constexpr Pixel loaded = good;
constexpr Pixel stored = rgb(0xff8f5e);
constexpr Pixel wasted = rgb(0x8a3f4c);  // bytes that were fetched and not used, and a bank's further words
constexpr Pixel idle = pressed;

inline Pixel of_step(const simulator::Step& step) {
  if (step.kind == simulator::Step::Kind::barrier) return faint;
  return step.kind == simulator::Step::Kind::load ? loaded : stored;
}

}  // namespace warpscope::ui::colours
