// Power traces as people save them.
#include <kokkr/trace/power_trace.hpp>

#include "support/errors.hpp"

namespace kokkr::test {
namespace {

std::string trace_in(const std::string& text) {
  std::string found;
  for (const detail::PowerSeries& series : io::parse_power_trace({"t.csv", text}).trace) {
    found += series.name + ":";
    for (const auto& [seconds, watts] : series.samples)
      found += fmt::format(" {:.4g} {:g},", seconds, watts);
  }
  return found;
}

TEST(PowerTrace, IsTheSameHoweverItWasSaved) {
  for (const char* text :
       {// NOLINTBEGIN(bugprone-suspicious-missing-comma): long lines are cut
        "time,cpu,gpu\n0,100.5,50\n1.5,1200,250\n",
        "\xEF\xBB\xBFRun 7, node 3\r\n\r\nTime [s];cpu [W];gpu "
        "[W]\r\n0;100,5;50\r\n;;\r\n1,5;1.200,0;250\r\n",
        "# time cpu gpu\n 0    100.5  50\n# a remark\n 1.5  1200  250\n",
        "t (ms)\tcpu (kW)\tgpu_mW\n1500\t1.2\t250000\n0\t0.1005\t50000\n",
        "time,cpu,gpu\ns,W,W\n0,100.5,50\ntime,cpu,gpu\n1.5,\"1,200.0\",250,\n",
        "\"time\",\"cpu\",\"gpu\"\n\"0\",\"100,5\",\"50\"\n\"1,5\",\"1200\",\"250\"\n",
        ",timestamp [ms],cpu,gpu\n0,1700000000000,100.5,50\n1,1700000001500,1200,250\n",
        "Exported,2024-01-31,12:00:00\ntime,cpu,gpu\n2024-01-31T23:59:59Z,100.5,50\n2024-02-01T01:"
        "00:00.5+01:00,1200,250\n",
        "date,time,cpu,gpu\n31.01.2024,23:59:59,100.5,50\n01.02.2024,00:00:00.5,1200,250\n",

        "time cpu gpu\n2024-01-31 12:00:00 100.5 50\n2024-01-31 12:00:01.5 1200 250\n",
        "clock,cpu,gpu,temperature\n23:59:59,100.5 W,50 W,40\n00:00:00.5,1200 W,250 W,70\n",
        "time,cpu,gpu [W],disk\n-,W,W,-\n0,100.5,50,\n1.5,1200,250,\n",
        "time,sensor,power\n0,cpu,100.5\n0,gpu,50\n1.5,cpu,1200\n1.5,gpu,250\n",
        "time,cpu,gpu\n0,100,N/A\n0,101,50\n1.5,1200,\n1.5,,250\n"}) {
    // NOLINTEND(bugprone-suspicious-missing-comma)
    EXPECT_EQ(trace_in(text), "cpu: 0 100.5, 1.5 1200,gpu: 0 50, 1.5 250,") << text;
  }
}

TEST(PowerTrace, MayComeFromNvidiaSmi) {
  const char* text =
      "timestamp, index, name, power.draw [W], utilization.gpu [%], power.limit [W]\n"
      "2024/01/31 12:00:00.000, 0, Tesla K40m, 60.00 W, 0 %, 235.00 W\n"
      "2024/01/31 12:00:00.002, 1, Tesla K40m, 61.00 W, 0 %, 235.00 W\n"
      "2024/01/31 12:00:01.000, 0, Tesla K40m, 200.00 W, 99 %, 235.00 W\n"
      "2024/01/31 12:00:01.002, 1, Tesla K40m, [N/A], 99 %, 235.00 W\n";
  EXPECT_EQ(trace_in(text), "power.draw 0: 0 60, 1 200,power.draw 1: 0.002 61,");
  EXPECT_THAT(io::parse_power_trace({"", text}).ignored,
              testing::ElementsAre("name", "utilization.gpu", "power.limit"));
}

TEST(PowerTrace, NeedsNoHeader) { EXPECT_EQ(trace_in("3 10\n4 20\n"), "column 2: 0 10, 1 20,"); }

TEST(PowerTrace, NamesWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "no row with a time"},
      {"time,cpu\n0,1\n1,2\n2,oops\n", R"(t.csv:4: "cpu" is "oops")"},
      {"time,cpu\n0,1\n1,-2\n", "which is no power"},
      {"time,cpu\n0,1\n1,2,5\n", "more than the 2 columns"},
      {"time,cpu\n0,1,5\n1,2,5\n", "more than the 2 columns"},
      {"time;cpu\n0;950\n1;1,200\n", "decimals or thousands"},
      {"time,energy [J]\n0,1\n1,2\n", "no column holds a power"},
      {"time [days],cpu\n0,1\n1,2\n", R"(is "0" in "days", which is no time)"},
      {"time,cpu\n1700000000000,1\n1700000001000,2\n", "give its unit in the heading"},
      {"time,cpu\n1/2/2024 11:59:59 PM,1\n1/3/2024 12:00:00 AM,2\n", "which is the month"},
      {"time,cpu\n0,1\n1,2\nTotal,3\n", R"(t.csv:4: "time" is "Total")"},
      {"time,cpu\n01/02/2024 23:59:59,1\n02/02/2024 00:00:00,2\n", "which is the month"},
      {"time,cpu\n12:00:00,1\n12:00:01,2\n#REF!,3\n", "t.csv:4: the time is \"#REF!\""}};
  for (const auto& entry : cases)
    EXPECT_THAT([&] { trace_in(entry.first); }, refuses(entry.second));
}

TEST(PowerTraces, CountEachDeviceOnce) {
  for (const char* heading :
       {"power.draw.average [W], power.draw [W]", "gpu max [W], gpu avg [W]", "CorWatt, PkgWatt"}) {
    const io::TraceFile file =
        io::parse_power_trace({"log", fmt::format("time, {}\n0, 1, 2\n1, 1, 2\n", heading)});
    ASSERT_EQ(file.trace.size(), 1U) << heading;
    EXPECT_EQ(file.trace[0].samples[0].watts, 2) << heading;
  }
}

TEST(PowerTraces, AcrossAChangeOfTheClockAreRefused) {
  const auto parse = [](const char* before, const char* after) {
    std::string text = "time, gpu [W]\n";
    for (int second = 10; second < 30; ++second)
      text += fmt::format(fmt::runtime(second < 20 ? before : after), second) + ", 100\n";
    return io::parse_power_trace({"log", text}).trace[0].samples.back().seconds;
  };
  EXPECT_THAT([&] { parse("01:30:{}", "02:30:{}"); }, refuses("the clock jumps by 3601 s"));
  EXPECT_THAT([&] { parse("02:30:{}", "01:30:{}"); }, refuses("the clock jumps by -3599 s"));
  EXPECT_EQ(parse("01:30:{}+01:00", "02:30:{}+02:00"), 19);
}

}  // namespace
}  // namespace kokkr::test
