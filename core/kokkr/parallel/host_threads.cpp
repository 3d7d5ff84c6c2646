#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include <sched.h>
#include <sys/resource.h>

#include <kokkr/base/kokkos.hpp>
#include <kokkr/parallel/host_threads.hpp>

namespace kokkr::detail {
namespace {

void leave_lapack_one_thread() {
#ifdef _OPENMP
  omp_set_num_threads(1);
#endif
}

}  // namespace

HostThreads::HostThreads() : threads_(host_threads()) {
  std::vector<cpu_set_t> allowed(threads_);
  on_each_thread(Kokkos::DefaultHostExecutionSpace(),
                 [&](int thread) { sched_getaffinity(0, sizeof(cpu_set_t), &allowed[thread]); });
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    const auto has_core = [&](const cpu_set_t& set) { return CPU_ISSET(core, &set); };
    if (std::any_of(allowed.begin(), allowed.end(), has_core)) cores_.push_back(core);
  }
}

void HostThreads::adopt(Niceness niceness) const {
  roam(niceness);
  leave_lapack_one_thread();
}

void HostThreads::roam(Niceness niceness) const {
  cpu_set_t set{};
  for (const int core : cores_) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof(set), &set);
  setpriority(PRIO_PROCESS, 0, std::max(getpriority(PRIO_PROCESS, 0), static_cast<int>(niceness)));
}

void HostThreads::for_each(int count, const std::function<void(int)>& work) const {
  if (count == 0) return;
  if (count == 1) return work(0);  // leaves the threads to LAPACK
  const int stride = std::max(1, count / (16 * threads_));
  std::atomic<int> next = 0;
  std::once_flag failed;
  std::exception_ptr error;
  const auto take_tasks = [&](int /*thread*/) {
    try {
      for (int first = 0; (first = next.fetch_add(stride)) < count;) {
        for (int index = first; index < std::min(count, first + stride); ++index) work(index);
      }
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { error = std::current_exception(); });
    }
  };
  if (std::this_thread::get_id() == owner_) {
    on_each_thread(Kokkos::DefaultHostExecutionSpace(), take_tasks);
  } else {  // Kokkos' threads serve their owner alone
    std::vector<std::future<void>> others;
    for (int thread = 1; thread < std::min(threads_, count); ++thread) {
      others.push_back(std::async(std::launch::async, [&, thread] {
        leave_lapack_one_thread();
        take_tasks(thread);
      }));
    }
    take_tasks(0);
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace kokkr::detail
