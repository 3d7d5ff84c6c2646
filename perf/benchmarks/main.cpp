// kokkr-bench: takes the options of both Kokkos and Google Benchmark.
#include <string>

#include <kokkr/base/version.hpp>
#include <kokkr/fft/fft.hpp>

#include "timing.hpp"

namespace {

template <class... Arguments>
auto* add(const std::string& name, Arguments... arguments) {
  return benchmark::RegisterBenchmark(name.c_str(), arguments...)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
}

void add_sized(const std::string& name, void (*function)(benchmark::State&, int, int), int sources,
               int block_size) {
  add(name + "/sources:" + std::to_string(sources) + "/block:" + std::to_string(block_size),
      function, sources, block_size);
}

/// Squares, and the tall overlaps and rotations of a plane-wave code.
void add_split_products() {
  const std::array<int, 3> shapes[] = {{32, 32, 32},     {128, 128, 128},    {256, 256, 256},
                                       {512, 512, 512},  {1024, 1024, 1024}, {4096, 4096, 4096},
                                       {64, 64, 200000}, {512, 512, 100000}, {100000, 512, 512}};
  for (const bool complex : {false, true}) {
    for (const auto& [m, n, k] : shapes) {
      add(std::string("split_gemm/") + (complex ? "complex" : "real") + "/m:" + std::to_string(m) +
              "/n:" + std::to_string(n) + "/k:" + std::to_string(k),
          kokkr::bench::split_gemm, m, n, k, complex)
          ->Iterations(1.0 * m * n * k < 2e9 ? 201 : 21);
    }
  }
}

void add_benchmarks() {
  namespace bench = kokkr::bench;
  add("zgemm", bench::zgemm);
  add("stream", bench::stream);
  add("jacobi", bench::jacobi);
  add("stencil", bench::stencil, 1);
  add("stencil/complex", bench::stencil, 2);
  add("convolution", bench::convolution, false);
  add("convolution/kinetic", bench::convolution, true);
  for (const int side : {48, 96, 144}) {
    if (kokkr::detail::fft_library().empty()) break;
    add("vloc_psi/side:" + std::to_string(side), bench::vloc_psi, side, 2);
    add("vloc_psi/side:" + std::to_string(side) + "/real", bench::vloc_psi, side, 1);
  }
  if (bench::on_gpu) {
    add_split_products();
    for (const int applications : {4, 12, 48})
      add("prefetch/applications:" + std::to_string(applications), bench::prefetch, applications);
  }
  for (const int sources : {1, 20, 256}) {
    if (sources > 20 && !bench::on_gpu) continue;
    add_sized("apply", bench::apply, sources, 16);
    add_sized("iteration", bench::iteration, sources, 16);
    add_sized("default_iteration", bench::default_iteration, sources, 16);
    add_sized("portable_apply", bench::portable_apply, sources, 16);
    add_sized("vendor_apply", bench::vendor_apply, sources, 16);
    if (bench::on_gpu) add_sized("kokkos_kernels_apply", bench::kokkos_kernels_apply, sources, 16);
    add_sized("memory", bench::memory, sources, 16);
  }
  for (const int block_size : {4, 9, 18, 25, 32, 36, 49}) {
    add_sized("apply", bench::apply, 20, block_size);
    add_sized("iteration", bench::iteration, 20, block_size);
    add_sized("default_iteration", bench::default_iteration, 20, block_size);
    add_sized("vendor_apply", bench::vendor_apply, 20, block_size);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (const auto& [name, value] : kokkr::detail::describe_build()) {
    benchmark::AddCustomContext(name, value);
  }
  add_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
