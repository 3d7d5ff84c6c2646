// What clusters and earlier releases put in the executable's way.
#include <gmock/gmock.h>

#include <kokkr/base/memory.hpp>

#include "support/commands.hpp"
#include "support/files.hpp"

namespace kokkr::test {
namespace {

using testing::HasSubstr;

TEST(Cluster, AShellInASlurmAllocationIsNoLauncher) {
  const Finished finished = Scratch().run(
      "SLURM_JOB_ID=7 SLURM_JOBID=7 SLURM_STEP_ID=0 SLURM_STEPID=0 SLURM_STEP_NUM_TASKS=1 "
      "SLURM_NTASKS=8 "
      "SLURM_NODELIST=node SLURM_PROCID=0 kokkr info");
  EXPECT_EQ(finished.exit_code, 0) << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("ranks         1"));
}

TEST(Cluster, FilesNeedNoLocks) {
  const Scratch folder;
  folder.write("in.toml",
               "structure = { lattice = 'sc', constant = 5, species = 'A' }\nspecies.A.well = -1\n"
               "kkr = { lmax = 0, zone_sites = 7 }\nenergies.points = [[0.5, 0.3]]");
  const std::string without_locks =
      fmt::format("LD_PRELOAD={} ASAN_OPTIONS=verify_asan_link_order=0 ",
                  (library_folder() / "libkokkr-no-locks.so").string());
  ASSERT_NE(folder.run(without_locks + "flock in.toml true").exit_code, 0);
  const Finished finished =
      folder.run(without_locks +
                 "kokkr green in.toml -o out.h5 --checkpoint-interval 0 --save-system a.h5 && " +
                 without_locks + "kokkr solve a.h5");
  EXPECT_EQ(finished.exit_code, 0) << finished.err;
}

TEST(Cluster, UnboundRanksDivideTheCoresThatTheyMayUse) {
  KOKKR_NEEDS_RANKS();
  // They all get the first core that this test has.
  const Finished finished =
      Scratch().run("unset OMP_NUM_THREADS; core=$(taskset -cp $$ | grep -oP ': \\K[0-9]+'); " +
                    launcher(2) + "taskset -c $core kokkr info");
  EXPECT_THAT(finished.out, testing::ContainsRegex("rank 0 .*, 1 thread.*rank 1 .*, 1 thread"))
      << finished.err;
}

TEST(Cluster, FreeMemoryHeedsThrottlingAndSharedMemory) {
  const Scratch folder;
  folder.write("groups/job/memory.max", "9000\n");
  folder.write("groups/job/memory.high", "7000\n");
  folder.write("groups/job/memory.stat", "anon 1000\nfile 4000\nshmem 500\n");
  folder.write("groups/job/step/memory.max", "max\n");
  folder.write("groups/memory/job/memory.limit_in_bytes", "8000\n");
  folder.write("groups/memory/job/memory.stat", "shmem 1\ntotal_rss 1000\ntotal_shmem 250\n");
  EXPECT_EQ(
      detail::free_in_control_groups(folder.write("second", "0::/job/step\n"), folder / "groups"),
      5500);
  EXPECT_EQ(
      detail::free_in_control_groups(folder.write("first", "4:memory:/job\n"), folder / "groups"),
      6750);
}

TEST(Stored, FilesOfTheFirstFormatStillServe) {
  const fs::path stored = reference_data("stored");
  KOKKR_NEEDS(stored);
  const Scratch folder;
  const Finished finished = folder.run(fmt::format(
      "cp -r --no-preserve=mode {}/* . && kokkr solve system.h5 && kokkr "
      "green alloy.toml -o finished.h5 --restart && "
      "kokkr green alloy.toml -o stopped.h5 --restart && kokkr green alloy.toml -o fresh.h5 && "
      "sed 's/^lmax/wall = \"hard\"\\n&/' alloy.toml > hard.toml && kokkr green hard.toml -o "
      "hard.h5",
      stored.string()));
  ASSERT_EQ(finished.exit_code, 0) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("finished.h5 is complete already"));
  EXPECT_THAT(finished.err, HasSubstr("its work is done again"));
  for (const char* name : {"green", "dos", "phase_shifts", "zone_sites", "status"}) {
    EXPECT_LT(distance(Dataset(folder / "hard.h5", name).values,
                       Dataset(stored / "finished.h5", name).values),
              1e-7)
        << name;
    EXPECT_EQ(Dataset(folder / "stopped.h5", name).values,
              Dataset(folder / "fresh.h5", name).values)
        << name;
  }
}

}  // namespace
}  // namespace kokkr::test
