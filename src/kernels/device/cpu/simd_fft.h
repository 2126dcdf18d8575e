// A two-dimensional complex-to-real inverse FFT, with one column or one row in each lane (Cooley and Tukey 1965).
#pragma once

#include "kernels/device/cpu/instruction_set.h"
#include "kernels/device/cpu/simd_lanes.h"
#include "kernels/device/cpu/simd_memory.h"
#include "kernels/math/lanes.h"

namespace spindrift::SPINDRIFT_ISA {

using Complex = Pair<Floats>;

KERNEL_FN Complex operator+(const Complex& a, const Complex& b) { return {a.x + b.x, a.y + b.y}; }
KERNEL_FN Complex operator-(const Complex& a, const Complex& b) { return {a.x - b.x, a.y - b.y}; }
KERNEL_FN Complex operator*(const Complex& a, const Pair<float>& b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}
KERNEL_FN Complex times_i(const Complex& a) { return {-a.y, a.x}; }
KERNEL_FN Complex conjugate(const Complex& a) { return {a.x, -a.y}; }

// Joins transforms of `span` values into one of `count`, two radix-2 stages a pass.
KERNEL_FN void join_transforms(Complex* values, int span, int count, const FftJob& job) {
  if (((count / span) & 0x55555555) == 0) {  // an odd number of stages, which happens only from a span of 1
    for (Complex* v = values; v < values + count; v += 2) {
      const Complex even = v[0];
      v[0] = even + v[1];
      v[1] = even - v[1];
    }
    span = 2;
  }
  for (; span < count; span *= 4) {
    const int twiddle_step = job.size / (4 * span);
    for (int first = 0; first < count; first += 4 * span) {
      for (int j = 0; j < span; ++j) {
        const Pair<float> outer = *row_of(job.twiddles, j, twiddle_step);
        const Pair<float> inner = *row_of(job.twiddles, j, 2 * twiddle_step);
        Complex* a = values + first + j;
        Complex* b = a + span;
        Complex* c = b + span;
        Complex* d = c + span;
        const Complex turned_b = *b * inner;
        const Complex turned_d = *d * inner;
        const Complex sum = *a + turned_b;
        const Complex difference = *a - turned_b;
        const Complex turned_sum = (*c + turned_d) * outer;
        const Complex turned_difference = times_i((*c - turned_d) * outer);
        *a = sum + turned_sum;
        *b = difference + turned_difference;
        *c = sum - turned_sum;
        *d = difference - turned_difference;
      }
    }
  }
}

// Transforms `count` values that are in bit-reversed order. The early passes stay within blocks that fit the cache.
KERNEL_FN void butterflies(Complex* values, int count, const FftJob& job) {
  int block = count;
  while (block > 256) block /= 4;
  for (int first = 0; first < count; first += block) join_transforms(values + first, 1, block, job);
  join_transforms(values, block, count, job);
}

// Rows of a large field lie too far apart for the processor to foresee.
KERNEL_FN void prefetch_rows_ahead(const FftJob& job, int row, int column) {
  const Pair<float>* ahead = row_of(job.spectrum, spindrift::min(row + 12, job.size - 1), job.size / 2 + 1) + column;
  for (int offset = 0; offset <= kLanes; offset += 8) __builtin_prefetch(ahead + offset);
}

KERNEL_FN void transform_columns(const FftJob& job, Items<Floats> at) {
  auto* values = reinterpret_cast<Complex*>(job.scratch);
  const int pitch = job.size / 2 + 1;
  Ints set_bits = 0;
  for (int row = 0; row < job.size; ++row) {
    prefetch_rows_ahead(job, row, at.x);
    const Complex value = load(at, row_of(job.spectrum, row, pitch));
    values[job.bit_reversed[row]] = value;
    set_bits = set_bits | bits_of(value.x) | bits_of(value.y);
  }
  // Most cascades hold only a band of long waves, and the columns past it are zero.
  if (!any((set_bits << 1) != 0)) return;
  butterflies(values, job.size, job);
  for (int row = 0; row < job.size; ++row) {
    prefetch_rows_ahead(job, row, at.x);
    store(at, row_of(job.spectrum, row, pitch), values[row]);
  }
}

// A row of n reals comes from one complex transform of n / 2, with the even reals as its real parts.
KERNEL_FN void transform_rows(const FftJob& job, int first_row) {
  const int half = job.size / 2;
  auto* values = reinterpret_cast<Complex*>(job.scratch);
  Complex* modes = values + half;
  Pair<float>* rows = row_of(job.spectrum, first_row, half + 1);
  for (int k = 0; k < half; k += 2) {
    const Quad<Floats> two = read_records([&](int lane) { return row_of(rows, lane, half + 1) + k; });
    modes[k] = {two.x, two.y};
    modes[k + 1] = {two.z, two.w};
  }
  for (int k = 0; k < half; ++k) {
    const Complex mirror = k == 0 ? Complex{0.0f, 0.0f} : conjugate(modes[half - k]);
    values[job.bit_reversed[k] / 2] = modes[k] + mirror + times_i((modes[k] - mirror) * job.twiddles[k]);
  }
  butterflies(values, half, job);
  for (int k = 0; k < half; k += 2) {
    write_records({values[k].x, values[k].y, values[k + 1].x, values[k + 1].y}, kLanes,
                  [&](int lane) { return row_of(rows, lane, half + 1) + k; });
  }
}

}  // namespace spindrift::SPINDRIFT_ISA
