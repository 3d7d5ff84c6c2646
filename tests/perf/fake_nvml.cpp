// Stands in for NVML, with a GPU that counts energy and an older one that only measures power.
#include <string_view>

namespace {

struct Device {
  unsigned long long millijoules;
};

Device counting{5000};
Device older{0};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVML's names
extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, void** device) {
  *device = address == std::string_view("0000:01:00.0") ? &counting : &older;
  return address == std::string_view("0000:09:00.0") ? 6 : 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void* device, unsigned long long* millijoules) {
  *millijoules = static_cast<Device*>(device)->millijoules;
  return device == &counting ? 0 : 3;
}

int nvmlDeviceGetPowerUsage(void* /*device*/, unsigned* milliwatts) {
  *milliwatts = 235000;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
