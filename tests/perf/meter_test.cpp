// Sensors and their meter, on folders like Linux's and a stand-in for NVML.
#include <atomic>

#include <gmock/gmock.h>

#include <kokkr/perf/meter.hpp>
#include <kokkr/perf/tally.hpp>

#include "support/files.hpp"

namespace kokkr::test {
namespace {

using Kind = perf::Sensor::Kind;

TEST(Tally, FollowsACounterRoundItsEnd) {
  detail::Tally known(Kind::energy, 100);
  detail::Tally unknown(Kind::energy, 0);
  for (const double reading : {80, 95, 10, 10, 90, 5}) {
    known.take(0, reading);
    unknown.take(0, reading);
  }
  EXPECT_EQ(known.joules(), 125);
  EXPECT_EQ(unknown.joules(), 110);
}

TEST(Tally, IntegratesPower) {
  detail::Tally tally(Kind::power, 0);
  tally.take(10, 100);
  tally.take(12, 200);
  tally.take(12.5, 200);
  EXPECT_EQ(tally.joules(), 400);
}

TEST(Sensors, AreFoundInPowercapAndHwmon) {
  const Scratch folder;
  const std::pair<const char*, const char*> files[] = {
      {"powercap/intel-rapl/enabled", "1"},
      {"powercap/intel-rapl:0/name", "package-0"},
      {"powercap/intel-rapl:0/energy_uj", "7000000"},
      {"powercap/intel-rapl:0/max_energy_range_uj", "262143000000"},
      {"powercap/intel-rapl:0:0/name", "dram"},
      {"powercap/intel-rapl:0:0/energy_uj", "2000000"},
      {"powercap/intel-rapl:1/name", "unreadable"},
      {"powercap/intel-rapl-mmio:0/name", "package-0"},
      {"powercap/intel-rapl-mmio:0/energy_uj", "7000000"},
      {"hwmon/hwmon0/name", "ibmpowernv"},
      {"hwmon/hwmon0/energy1_input", "9000000"},
      {"hwmon/hwmon0/energy1_label", "System"},
      {"hwmon/hwmon0/power1_input", "400000000"},
      {"hwmon/hwmon0/power1_label", "System"},
      {"hwmon/hwmon0/power2_input", "50000000"},
      {"hwmon/hwmon0/power2_average", "51000000"},
      {"hwmon/hwmon0/power2_cap", "99000000"},
      {"hwmon/hwmon0/temp1_input", "40000"},
      {"hwmon/hwmon1/name", "power_meter"},
      {"hwmon/hwmon1/device/power1_average", "300000000"}};
  for (const auto& [name, text] : files) {
    fs::create_directories((folder / name).parent_path());
    folder.write(name, std::string(text) + "\n");
  }
  using Found = std::tuple<std::string, Kind, double, double>;
  std::vector<Found> found;
  for (const perf::Sensor& sensor : perf::host_sensors(folder / ""))
    found.emplace_back(sensor.component, sensor.kind, sensor.read().value_or(0), sensor.range);
  EXPECT_THAT(found, testing::ElementsAre(Found{"package-0", Kind::energy, 7, 262143},
                                          Found{"package-0 dram", Kind::energy, 2, 0},
                                          Found{"ibmpowernv System", Kind::energy, 9, 0},
                                          Found{"ibmpowernv power2", Kind::power, 50, 0},
                                          Found{"power_meter power1", Kind::power, 300, 0}));
  EXPECT_TRUE(perf::host_sensors(folder / "absent").empty());
}

TEST(Sensors, OfAGpuCountEnergyOrElseMeasurePower) {
  const auto describe = [](const char* address, const char* library = "libkokkr-fake-nvml.so") {
    const std::optional<perf::Sensor> sensor =
        perf::gpu_sensor(address, library_folder() / library);
    return sensor ? std::pair(sensor->kind, sensor->read().value_or(0))
                  : std::pair(Kind::power, -1.0);
  };
  EXPECT_EQ(describe("0000:01:00.0"), std::pair(Kind::energy, 5.0));
  EXPECT_EQ(describe("0000:02:00.0"), std::pair(Kind::power, 235.0));
  EXPECT_EQ(describe("0000:09:00.0").second, -1);
  EXPECT_EQ(describe("0000:01:00.0", "absent.so").second, -1);
}

TEST(EnergyMeter, AddsUpAComponentAndAdmitsAFailure) {
  std::atomic<double> counter = 90;
  const auto read = [&] { return counter < 0 ? std::nullopt : std::optional(counter.load()); };
  perf::EnergyMeter meter;
  meter.add({"cpu", Kind::energy, read, 100});
  meter.add({"cpu", Kind::energy, read, 100});
  counter = 20;
  EXPECT_EQ(meter.joules().at("cpu"), 60);
  counter = -1;
  EXPECT_TRUE(std::isnan(meter.joules().at("cpu")));
  counter = 25;
  EXPECT_EQ(meter.joules().at("cpu"), 70);
}

}  // namespace
}  // namespace kokkr::test
