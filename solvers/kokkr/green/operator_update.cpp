#include <kokkr/green/operator_update.hpp>

namespace kokkr::detail {

void OperatorUpdate::start(int round, const std::vector<Point>& points) {
  round_ = round;
  points_ = count(points);
  const Round& plan = timetable_.rounds[round];
  std::vector<std::vector<Row>> built =
      build_rows(problem_, timetable_.reference, plan.builds, points, for_each_);
  for (int k = 0; k < count(built); ++k) coming_[plan.builds[k]] = std::move(built[k]);

  for (const auto& [rank, kinds] : plan.receives) {
    std::size_t values = 0;
    for (const int kind : kinds) values += green_values(kind) + problem_.block_size();
    const std::lock_guard lock(mutex_);
    mailbox_.expect(rank, values * points_);
  }
  for (const auto& [rank, kinds] : plan.sends) {
    Mailbox::Message message = pack(kinds);
    const std::lock_guard lock(mutex_);
    mailbox_.send(rank, std::move(message));
  }
}

void OperatorUpdate::finish() {
  std::unique_lock lock(mutex_);
  const std::vector<Mailbox::Message> messages = mailbox_.take();
  lock.unlock();
  auto message = messages.begin();
  for (const auto& [rank, kinds] : timetable_.rounds[round_].receives) unpack(*message++, kinds);

  const Round& before = round_ == 0 ? timetable_.rounds.back() : timetable_.rounds[round_ - 1];
  for (const int kind : before.drops) present_.erase(kind);
  present_.merge(coming_);
  coming_.clear();
}

std::vector<std::vector<Row>> OperatorUpdate::rows(const std::vector<int>& kinds) const {
  std::vector<std::vector<Row>> found;
  found.reserve(kinds.size());
  for (const int kind : kinds) found.push_back(present_.at(kind));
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

std::size_t OperatorUpdate::green_values(int kind) const {
  return static_cast<std::size_t>(timetable_.reference.cluster_sites(kind)) *
         problem_.block_elements();
}

Mailbox::Message OperatorUpdate::pack(const std::vector<int>& kinds) const {
  Mailbox::Message message;
  for (const int kind : kinds) {
    for (const Row& row : (coming_.count(kind) > 0 ? coming_ : present_).at(kind)) {
      message.insert(message.end(), row.green->begin(), row.green->end());
      message.insert(message.end(), row.roots->begin(), row.roots->end());
    }
  }
  return message;
}

void OperatorUpdate::unpack(const Mailbox::Message& message, const std::vector<int>& kinds) {
  const Scalar* next = message.data();
  const auto take = [&](std::size_t values) {
    next += values;
    return std::make_shared<const std::vector<Scalar>>(next - values, next);
  };
  for (const int kind : kinds) {
    std::vector<Row> received(points_);
    for (Row& row : received) row = {take(green_values(kind)), take(problem_.block_size())};
    coming_[kind] = std::move(received);
  }
}

}  // namespace kokkr::detail
