#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/cli/program.h"

namespace isolens::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

TEST_CASE_METHOD(Sandbox, "the flags of mesh reach its file", "[cli]") {
  write("spike.nrrd", spike_nrrd());
  const Outcome points = run({"mesh", "spike.nrrd", "--level", "-500", "--space", "RAS", "--points",
                              "--colour", "#ff0000", "-o", "a.obj"});
  CHECK(points.exit_code == 0);
  CHECK_THAT(read("a.obj"), StartsWith("# isolens SPACE=RAS UNITS=mm\n") &&
                                ContainsSubstring("\nv -11.5 -24 39 1.000 0.000 0.000\n") &&
                                ContainsSubstring("\np 6\n") && !ContainsSubstring("\nf "));

  CHECK_THAT(run({"mesh", "spike.nrrd", "--units", "nm", "-o", "a.stl"}).err,
             ContainsSubstring("--keep-units"));
  CHECK(run({"mesh", "spike.nrrd", "--units", "nm", "--keep-units", "-o", "a.stl"}).err.empty());
  CHECK_THAT(read("a.stl").substr(0, 80), ContainsSubstring("UNITS=nm"));
}

TEST_CASE_METHOD(Sandbox, "a flag of mesh that cannot be honoured is wrong usage", "[cli]") {
  CHECK(run({"mesh", "sphere:8", "--points"}).exit_code == 2);
  CHECK(run({"mesh", "sphere:8", "--points", "-o", "a.stl"}).exit_code == 2);
  CHECK(run({"mesh", "sphere:8", "--space", "ras", "-o", "a.stl"}).exit_code == 2);
  CHECK(run({"mesh", "sphere:8", "--space", "xyz", "-o", "a.stl"}).exit_code == 2);
  CHECK(files().empty());
}

}  // namespace isolens::test
