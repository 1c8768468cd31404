#pragma once

#include <cmath>
#include <numbers>

#include "core/host_device.hpp"

// Vectors whose parts may be complex, for kernels and the host alike. GLM and <complex> offer neither.
namespace warpscope::rays {

struct Complex {
  float re;
  float im;

  Complex() = default;
  HOST_DEVICE constexpr Complex(float real, float imaginary = 0) : re(real), im(imaginary) {}
};

HOST_DEVICE inline Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
HOST_DEVICE inline Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
HOST_DEVICE inline Complex operator*(Complex a, float b) { return {a.re * b, a.im * b}; }
HOST_DEVICE inline Complex operator*(float a, Complex b) { return b * a; }
HOST_DEVICE inline Complex operator*(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
HOST_DEVICE inline float squared(Complex a) { return a.re * a.re + a.im * a.im; }
HOST_DEVICE inline Complex operator/(Complex a, Complex b) { return a * Complex(b.re, -b.im) * (1 / squared(b)); }

template <class T>
struct Vec3 {
  T x;
  T y;
  T z;

  template <class Other>
  [[nodiscard]] HOST_DEVICE Vec3<Other> as() const {
    return {static_cast<Other>(x), static_cast<Other>(y), static_cast<Other>(z)};
  }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

template <class T>
HOST_DEVICE Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
HOST_DEVICE Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
HOST_DEVICE Vec3<T> operator-(const Vec3<T>& a) {
  return {-a.x, -a.y, -a.z};
}

template <class T, class Scale>
HOST_DEVICE auto operator*(const Vec3<T>& a, Scale b) -> Vec3<decltype(a.x * b)> {
  return {a.x * b, a.y * b, a.z * b};
}

template <class A, class B>
HOST_DEVICE auto dot(const Vec3<A>& a, const Vec3<B>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

// from - dot(a, b), in an order that fuses into three instructions.
HOST_DEVICE inline double less_dot(double from, const Vec3d& a, const Vec3d& b) {
  return from - a.x * b.x - a.y * b.y - a.z * b.z;
}

template <class A, class B>
HOST_DEVICE auto cross(const Vec3<A>& a, const Vec3<B>& b) -> Vec3<decltype(a.x * b.x)> {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
HOST_DEVICE Vec3<T> unit(const Vec3<T>& a) {
  return a * (1 / std::sqrt(dot(a, a)));
}

// The mirror image of `a` in a plane with this unit normal.
template <class T, class Real>
HOST_DEVICE Vec3<T> mirror(const Vec3<T>& a, const Vec3<Real>& normal) {
  return a - normal * (Real{2} * dot(normal, a));
}

// Some unit vector at right angles to a unit vector.
HOST_DEVICE inline Vec3f any_across(Vec3f a) {
  return unit(cross(a, std::abs(a.x) < 0.6F ? Vec3f{1, 0, 0} : Vec3f{0, 1, 0}));
}

// The cosine and sine of an angle given in turns. Whole turns are removed in double, so a long path loses no accuracy
// in its phase.
HOST_DEVICE inline Complex phasor(double turns) {
  const auto angle = static_cast<float>(2 * (turns - std::rint(turns)));
#ifdef __CUDA_ARCH__
  Complex result;
  sincospif(angle, &result.im, &result.re);
  return result;
#else
  const float radians = std::numbers::pi_v<float> * angle;
  return {std::cos(radians), std::sin(radians)};
#endif
}

// phasor() for a bounce. On a GPU it has an error of 10⁻⁶, and takes fewer instructions on doubles.
HOST_DEVICE inline Complex delay_over(double metres, double turns_a_metre) {
#ifdef __CUDA_ARCH__
  // In units of 2⁻³² of a turn, the whole turns are the bits that overflow. The integer holds 2³¹ of them.
  const auto fraction = static_cast<int>(llrint(metres * turns_a_metre * 0x1p32));
  Complex result;
  __sincosf(static_cast<float>(fraction) * (2 * std::numbers::pi_v<float> * 0x1p-32F), &result.im, &result.re);
  return result;
#else
  return phasor(metres * turns_a_metre);
#endif
}

// a / b. On a GPU it is good to 12 digits, and takes half as many instructions as a division.
HOST_DEVICE inline double quotient(double a, double b) {
#ifdef __CUDA_ARCH__
  double inverse;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(b));
  const double rough = a * inverse;
  return fma(fma(-rough, b, a), inverse, rough);
#else
  return a / b;
#endif
}

HOST_DEVICE inline double sinc(double x) { return std::abs(x) < 1e-4 ? 1 : std::sin(x) / x; }

HOST_DEVICE inline float sinc(float x) {
#ifdef __CUDA_ARCH__
  // The fast sine has an absolute error of 10⁻⁶, which is too large to divide by a small x. There a series is used.
  const float square = x * x;
  const float tail = 1.0F / 120 + square * (-1.0F / 5040 + square * (1.0F / 362880));
  return square < 1 ? 1 + square * (-1.0F / 6 + square * tail) : __fdividef(__sinf(x), x);
#else
  return std::abs(x) < 1e-4F ? 1 : std::sin(x) / x;
#endif
}

}  // namespace warpscope::rays
