#include <condition_variable>
#include <mutex>
#include <thread>

#include <kokkr/base/phases.hpp>
#include <kokkr/perf/meter.hpp>
#include <kokkr/perf/tally.hpp>

namespace kokkr::perf {

struct EnergyMeter::State {
  struct Channel {
    Sensor sensor;
    detail::Tally tally;
  };

  bool read(Channel& channel) const {
    const std::optional<double> reading = channel.sensor.read();
    if (reading) channel.tally.take(watch.seconds(), *reading);
    return reading.has_value();
  }

  void poll() {
    std::unique_lock lock(mutex);
    while (!wake.wait_for(lock, std::chrono::milliseconds(200), [this] { return ended; })) {
      for (Channel& channel : channels) read(channel);
    }
  }

  detail::Stopwatch watch;
  std::vector<Channel> channels;
  std::mutex mutex;
  std::condition_variable wake;
  bool ended = false;
  std::thread poller;
};

EnergyMeter::EnergyMeter() : state_(std::make_unique<State>()) {}

EnergyMeter::~EnergyMeter() {
  if (!state_->poller.joinable()) return;
  {
    const std::lock_guard lock(state_->mutex);
    state_->ended = true;
  }
  state_->wake.notify_one();
  state_->poller.join();
}

void EnergyMeter::add(Sensor sensor) {
  const std::lock_guard lock(state_->mutex);
  const detail::Tally tally(sensor.kind, sensor.range);
  state_->channels.push_back({std::move(sensor), tally});
  state_->read(state_->channels.back());
  if (!state_->poller.joinable()) state_->poller = std::thread([this] { state_->poll(); });
}

std::map<std::string, double> EnergyMeter::joules() {
  const std::lock_guard lock(state_->mutex);
  std::map<std::string, double> joules;
  for (State::Channel& channel : state_->channels)
    joules[channel.sensor.component] += state_->read(channel) ? channel.tally.joules() : NAN;
  return joules;
}

}  // namespace kokkr::perf
