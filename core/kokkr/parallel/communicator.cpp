#include <cstdlib>
#include <new>

#include <kokkr/base/error.hpp>
#include <kokkr/parallel/communicator.hpp>

namespace kokkr::detail {

void Communicator::set_place(int rank, int size, int node_rank, int node_size) {
  rank_ = rank;
  size_ = size;
  node_rank_ = node_rank;
  node_size_ = node_size;
}

void Communicator::check(const std::optional<Failure>& own) {
  const std::optional<Failure> failure = first_failure(own);
  if (!failure) return;
  agreed_ = true;
  if (failure->bad_input) throw InputError(failure->message);
  throw ResourceError(failure->message);
}

void Communicator::together(const std::function<void()>& work) {
  if (depth_++ == 0) agreed_ = false;
  std::exception_ptr error;
  std::optional<Failure> failure;
  try {
    work();
  } catch (const std::exception& cause) {
    error = std::current_exception();
    const bool memory = dynamic_cast<const std::bad_alloc*>(&cause) != nullptr;
    failure = {dynamic_cast<const InputError*>(&cause) != nullptr,
               memory ? "out of memory" : cause.what()};
  }
  --depth_;
  if (error && agreed_) std::rethrow_exception(error);
  check(failure);
}

std::vector<std::string> Communicator::all_gather(const std::string& text) {
  std::vector<std::string> texts;
  for (const std::vector<char>& one : all_gather(std::vector<char>(text.begin(), text.end())))
    texts.emplace_back(one.begin(), one.end());
  return texts;
}

std::string Communicator::broadcast(const std::string& text) {
  return all_gather(is_root() ? text : std::string())[0];
}

std::vector<double> Communicator::reduce(std::vector<double> values, Reduction reduction) {
  check();
  reduce_in_place(values, reduction);
  return values;
}

void* Communicator::node_memory(std::size_t bytes) { return memory_.emplace_back(bytes).data(); }

std::optional<std::string> sign_of_other_ranks() {
  const std::pair<const char*, int> alone[] = {// their values for a single process
                                               {"OMPI_COMM_WORLD_SIZE", 1},
                                               {"PMI_SIZE", 1},
                                               {"MV2_COMM_WORLD_SIZE", 1},
                                               {"SLURM_STEP_NUM_TASKS", 1},
                                               {"JSM_NAMESPACE_SIZE", 1},
                                               {"PALS_LOCAL_SIZE", 1},
                                               {"PMIX_RANK", 0},
                                               {"PMI_RANK", 0},
                                               {"PALS_RANKID", 0},
                                               {"ALPS_APP_PE", 0}};
  for (const auto& [name, value] : alone) {
    if (const char* text = std::getenv(name); text != nullptr && std::atoi(text) > value)
      return name;
  }
  return std::nullopt;
}

}  // namespace kokkr::detail
