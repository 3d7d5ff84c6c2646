#include <kokkr/iterative/operator_update.hpp>

namespace kokkr::detail {

void OperatorUpdate::start(int round, const std::vector<Point>& points) {
  round_ = round;
  points_ = count(points);
  const Round& next = call_.plan.timetable.rounds[round];

  std::vector<std::vector<Row>> built = build_rows(
      call_.plan.reference, next.builds, call_.request.potentials, points, call_.for_each);
  for (int k = 0; k < count(built); ++k) coming_[next.builds[k]] = std::move(built[k]);

  for (const auto& [rank, types] : next.receives) {
    std::size_t values = 0;
    for (const int type : types)
      values += green_values(type) + OwnValues::size(call_.plan.geometry.options.lmax);
    const std::lock_guard lock(mutex_);
    mailbox_.expect(rank, values * points_);
  }
  for (const auto& [rank, types] : next.sends) {
    Mailbox::Message message = pack(types);
    const std::lock_guard lock(mutex_);
    mailbox_.send(rank, std::move(message));
  }
}

void OperatorUpdate::finish() {
  std::unique_lock lock(mutex_);
  const std::vector<Mailbox::Message> messages = mailbox_.take();
  lock.unlock();
  auto message = messages.begin();
  for (const auto& [rank, types] : call_.plan.timetable.rounds[round_].receives)
    unpack(*message++, types);

  const Round& before =
      round_ == 0 ? call_.plan.timetable.rounds.back() : call_.plan.timetable.rounds[round_ - 1];
  for (const int type : before.drops) present_.erase(type);
  present_.merge(coming_);
  coming_.clear();
}

std::vector<std::vector<Row>> OperatorUpdate::rows(const std::vector<int>& types) const {
  std::vector<std::vector<Row>> found;
  found.reserve(types.size());
  for (const int type : types) found.push_back(present_.at(type));
  return found;
}

bool OperatorUpdate::arrived() {
  const std::lock_guard lock(mutex_);
  return mailbox_.delivered();
}

bool OperatorUpdate::alarmed() {
  const std::lock_guard lock(mutex_);
  return mailbox_.alarmed();
}

std::size_t OperatorUpdate::green_values(int type) const {
  return static_cast<std::size_t>(call_.plan.timetable.clusters.cluster_sites(type)) *
         call_.plan.geometry.options.block_elements();
}

Mailbox::Message OperatorUpdate::pack(const std::vector<int>& types) const {
  Mailbox::Message message;
  for (const int type : types) {
    for (const Row& row : (coming_.count(type) > 0 ? coming_ : present_).at(type)) {
      message.insert(message.end(), row.green->begin(), row.green->end());
      message.insert(message.end(), row.own->begin(), row.own->end());
    }
  }
  return message;
}

void OperatorUpdate::unpack(const Mailbox::Message& message, const std::vector<int>& types) {
  const Scalar* next = message.data();
  const auto take = [&](std::size_t values) {
    next += values;
    return std::make_shared<const std::vector<Scalar>>(next - values, next);
  };
  for (const int type : types) {
    std::vector<Row> received(points_);
    for (Row& row : received)
      row = {take(green_values(type)), take(OwnValues::size(call_.plan.geometry.options.lmax))};
    coming_[type] = std::move(received);
  }
}

}  // namespace kokkr::detail
