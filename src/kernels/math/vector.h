// Small vectors over any lane type. Operands may mix lanes with plain numbers.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"

namespace spindrift {

// On the sea's plane, x is east and y is south (the world's z).
template <class T>
struct Vec2 {
  T x, y;

  bool operator==(const Vec2&) const = default;
};
// Also a colour in linear Rec. 709.
template <class T>
struct Vec3 {
  T x, y, z;

  bool operator==(const Vec3&) const = default;
};
template <class T>
Vec2(T, T) -> Vec2<T>;
template <class T>
Vec3(T, T, T) -> Vec3<T>;

using Vec2f = Vec2<float>;
using Vec3f = Vec3<float>;
using Vec2d = Vec2<double>;
using Vec3d = Vec3<double>;

template <class T>
concept Lane = Scalar<T> || requires {
  typename T::Mask;
};

template <class A, class B>
KERNEL_FN auto operator+(const Vec2<A>& a, const Vec2<B>& b) {
  return Vec2{a.x + b.x, a.y + b.y};
}
template <class A, class B>
KERNEL_FN auto operator-(const Vec2<A>& a, const Vec2<B>& b) {
  return Vec2{a.x - b.x, a.y - b.y};
}
template <class A, Lane B>
KERNEL_FN auto operator*(const Vec2<A>& a, B scale) {
  return Vec2{a.x * scale, a.y * scale};
}
template <class A, class B>
KERNEL_FN auto dot(const Vec2<A>& a, const Vec2<B>& b) {
  return a.x * b.x + a.y * b.y;
}
template <class A, class B>
KERNEL_FN auto cross(const Vec2<A>& a, const Vec2<B>& b) {
  return a.x * b.y - a.y * b.x;
}

template <class A, class B>
KERNEL_FN auto operator+(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class A, class B>
KERNEL_FN auto operator-(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class A, class B>
KERNEL_FN auto operator*(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{a.x * b.x, a.y * b.y, a.z * b.z};
}
template <class A, Lane B>
KERNEL_FN auto operator*(const Vec3<A>& a, B scale) {
  return Vec3{a.x * scale, a.y * scale, a.z * scale};
}
template <class A, class B>
KERNEL_FN auto dot(const Vec3<A>& a, const Vec3<B>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
KERNEL_FN Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
KERNEL_FN Vec3<T> grey(T level) {
  return {level, level, level};
}
template <class To, class From>
KERNEL_FN Vec3<To> convert(const Vec3<From>& v) {
  return {To(v.x), To(v.y), To(v.z)};
}
template <class To, class From>
KERNEL_FN Vec2<To> convert(const Vec2<From>& v) {
  return {To(v.x), To(v.y)};
}
template <class T>
KERNEL_FN Vec2<T> horizontal(const Vec3<T>& v) {
  return {v.x, v.z};
}
template <class T>
KERNEL_FN Vec3<T> xyz(const Quad<T>& v) {
  return {v.x, v.y, v.z};
}

template <class T>
KERNEL_FN Quad<T> as_quad(const Vec3<T>& v) {
  return {v.x, v.y, v.z, 0.0f};
}

template <class F>
KERNEL_FN Vec3<F> select(MaskOf<F> mask, const Vec3<F>& a, const Vec3<F>& b) {
  return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}
template <class F>
KERNEL_FN Vec3<F> exp(const Vec3<F>& v) {
  return {exp(v.x), exp(v.y), exp(v.z)};
}

KERNEL_FN Vec3f component_min(const Vec3f& a, const Vec3f& b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
KERNEL_FN Vec3f component_max(const Vec3f& a, const Vec3f& b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }

// The zero vector stays zero.
template <class F>
KERNEL_FN Vec3<F> normalized(const Vec3<F>& v) {
  return v * rsqrt(dot(v, v) + 1e-30f);
}

template <class F>
KERNEL_FN F luminance(const Vec3<F>& color) {
  return dot(color, Vec3f{0.2126f, 0.7152f, 0.0722f});
}

// A direction split into its azimuth, as a vector, and the cosine of its elevation.
template <class F>
struct Bearing {
  Vec2<F> direction;  // unit; east for a vertical vector
  F length;
};

template <class F>
KERNEL_FN Bearing<F> bearing_of(const Vec3<F>& v) {
  const Vec2<F> flat{select(abs(v.x) < 1e-9f, F(1e-9f), v.x), v.z};
  const F inverse_length = rsqrt(dot(flat, flat));
  return {flat * inverse_length, dot(flat, flat) * inverse_length};
}

}  // namespace spindrift
