// Runs of kokkr states, propagate and poisson.
#pragma once

#include <nlohmann/json.hpp>

#include <kokkr/formats/cube.hpp>

#include "support/commands.hpp"
#include "support/files.hpp"

namespace kokkr::test {

inline Values in_rydberg(const nlohmann::json& hartree) {
  Values values;
  for (const double value : hartree) values.emplace_back(2 * value);
  return values;
}

/// The [potential] of one of Quantum ESPRESSO's cases, with its projectors.
inline std::string espresso_case(const std::string& name) {
  const std::string projectors = R"(
      species.Si.s = { radius = 0.422738, strength = [[11.813856, -2.523788], [-2.523788, 6.516392]] }
      species.Si.p = { radius = 0.484278, strength = "2.727013 Ha" }
  )";
  return fmt::format("potential = {{ file = '{}.cube', unit = 'Ry' }}\n{}",
                     (reference_data("states") / name).string(),
                     name == "si2_hgh" ? projectors : "");
}

inline nlohmann::json espresso_results(const std::string& name) {
  return nlohmann::json::parse(contents(reference_data("states") / "expected.json"))[name];
}

class StatesCommands : public testing::Test {
 protected:
  Finished attempt(const std::string& command, const std::string& input, int ranks = 1) const {
    folder.write("in.toml", input);
    return folder.run(launcher(ranks) + "kokkr " + command +
                      " in.toml -o out.h5 --report report.json");
  }
  Values result(const std::string& command, const std::string& input, const char* name,
                int ranks = 1) const {
    const Finished finished = attempt(command, input, ranks);
    EXPECT_EQ(finished.exit_code, 0) << finished.err;
    return output(name);
  }
  /// Of a propagation that is no fit for a spectrum, and says so.
  Values dipole_alone(const std::string& options, const std::string& input, int ranks = 1) const {
    const Finished finished = attempt("propagate" + options, input, ranks);
    EXPECT_EQ(finished.exit_code, 3);
    EXPECT_NE(finished.err.find("sum rule"), std::string::npos) << finished.err;
    return output("dipole");
  }
  Values levels(const std::string& input) const { return result("states", input, "eigenvalues"); }
  Values output(const char* name) const { return Dataset(folder / "out.h5", name).values; }
  double figure(const char* name) const {
    return nlohmann::json::parse(contents(folder / "report.json"))[name];
  }

  /// A weak potential on oblique axes, with an atom.
  std::string crystal() const {
    detail::Field field{
        {{9, 10, 11}, {0, 0, 0}, {{{0, 0.4, 0.4}, {0.36, 0, 0.36}, {0.33, 0.33, 0}}}},
        {{14, {0.3, 0.1, 0.2}}},
        {}};
    for (int k = 0; k < field.box.size(); ++k) field.values.push_back(std::sin(0.1 * k * k));
    folder.write("v.cube", io::to_cube(field, ""));
    return "potential = { file = 'v.cube', unit = 'Ry' }\n"
           "species.Si = { s = { radius = 0.6, strength = -3 }, p = { radius = 0.5, strength = 2 } "
           "}\n";
  }

  Scratch folder;
};

}  // namespace kokkr::test
