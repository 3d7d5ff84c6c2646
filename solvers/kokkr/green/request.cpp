#include <kokkr/base/require.hpp>
#include <kokkr/green/request.hpp>

namespace kokkr::detail {

void validate(const Execution& execution, int ranks) {
  require(execution.groups == 0 || (execution.groups > 0 && ranks % execution.groups == 0),
          "the number of groups is {}, which does not divide the {} ranks", execution.groups,
          ranks);
  require(execution.memory.value_or(1) > 0, "the memory must be a positive number of bytes");
  require(execution.cache_bytes.value_or(0) >= 0, "cache_bytes must be a number from 0 on");
}

bool run_or_save(Communicator& world, RecordStore& store,
                 const std::function<void(Mailbox&)>& work) {
  bool stopped = false;
  {
    const std::unique_ptr<Mailbox> mailbox = world.open_mailbox();
    try {
      work(*mailbox);
    } catch (const Interrupted&) {
      stopped = true;
      mailbox->raise_alarm();
      store.save();  // at once: a kill may follow
    }
  }
  if (!world.any(stopped)) return true;
  if (!stopped) store.save();
  return false;
}

}  // namespace kokkr::detail
