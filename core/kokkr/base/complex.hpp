// Complex arithmetic on any real type, vector registers included, which Kokkos::complex refuses.
#pragma once

#include <kokkr/base/compiler.hpp>

namespace kokkr::detail {

template <class T>
struct Complex {
  T re, im;
};

template <class T>
KOKKR_ANYWHERE Complex<T> operator+(const Complex<T>& a, const Complex<T>& b) {
  return {a.re + b.re, a.im + b.im};
}

template <class T>
KOKKR_ANYWHERE Complex<T> operator-(const Complex<T>& a, const Complex<T>& b) {
  return {a.re - b.re, a.im - b.im};
}

/// The left factor may be a scalar where the right one is a vector register.
template <class S, class T>
KOKKR_ANYWHERE Complex<T> operator*(const Complex<S>& a, const Complex<T>& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class S, class T>
KOKKR_ANYWHERE Complex<T> operator*(const S& a, const Complex<T>& b) {
  return {a * b.re, a * b.im};
}

template <class T>
KOKKR_ANYWHERE T squared_norm(const Complex<T>& a) {
  return a.re * a.re + a.im * a.im;
}

template <class T>
KOKKR_ANYWHERE Complex<T> conjugate(const Complex<T>& a) {
  return {a.re, -a.im};
}

template <class T>
KOKKR_ANYWHERE Complex<T> inverse(const Complex<T>& a) {
  return 1 / squared_norm(a) * conjugate(a);
}

template <class T>
KOKKR_ANYWHERE T absolute(const T& a) {
  return a < 0 ? -a : a;
}

/// |re| + |im|, which neither overflows nor underflows where the squared norm does.
template <class T>
KOKKR_ANYWHERE T magnitude(const Complex<T>& a) {
  return absolute(a.re) + absolute(a.im);
}

template <class To, class From>
KOKKR_ANYWHERE Complex<To> complex_cast(const Complex<From>& a) {
  return {static_cast<To>(a.re), static_cast<To>(a.im)};
}

}  // namespace kokkr::detail
