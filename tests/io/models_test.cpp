#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <numbers>
#include <numeric>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "io/derive/crystal.h"
#include "io/scene/open_scene.h"
#include "scene/colours/fit_colouring.h"
#include "tests/io/fixtures.h"
#include "volume/levels/typed_level.h"
#include "volume/structure/structure.h"

namespace isolens::test {
namespace {

using Catch::Approx;

constexpr std::string_view small_pdb =
    "ATOM      1  N   GLY A   1       0.000   0.000   0.000  1.00  0.00           N\n"
    "ATOM      2  CA AGLY A   1       1.450   0.000   0.000  0.50  0.00           C\n"
    "ATOM      3  CA BGLY A   1       1.400   0.300   0.000  0.50  0.00           C\n"
    "ATOM      4  CA  GLY A   1A      5.250   0.000   0.000  1.00  0.00           C\n"
    "HETATM    5 CA    CA B  -2       9.000   9.000   9.000  1.00  0.00          CA\n";

TEST_CASE("A PDB file gives its atoms and residues, however it was saved", "[io][models]") {
  const std::string text(small_pdb);
  for (const std::string& bytes : {text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
                                   "\xEF\xBB\xBF" + text, gzipped(text), text.substr(0, text.size() - 1)}) {
    const auto model = open_bytes(bytes, "a.pdb");
    REQUIRE(model->atoms.size() == 5);
    CHECK(model->atoms[3].atomic_number == 6);
    CHECK(model->atoms[4].atomic_number == 20);
    const Structure& structure = *model->structure;
    // The two positions of one atom are not bonded to each other.
    CHECK(structure.bonds.size() == 2);
    CHECK(structure.find_residues("A:1A,B:-2") == std::vector<size_t>{1, 2});
    CHECK(structure.title_of(2) == "CA B:-2");
    CHECK_THROWS_WITH(structure.find_residues("A:7"), ContainsSubstring("A:7"));
  }
}

TEST_CASE("A chain goes on after a TER record at a gap", "[io][models]") {
  const auto model = open_bytes(replaced(std::string(small_pdb), "ATOM      4", "TER\nATOM      4"), "a.pdb");
  CHECK(model->structure->residues[1].kind == Residue::Kind::polymer);
  CHECK(model->structure->residues[2].kind == Residue::Kind::ligand);
}

/// The name fills four columns, and the record has no element.
std::string atom_record(std::string_view name, std::string_view residue, int number,
                        std::string_view end = "") {
  return fmt::format("ATOM      1 {:4} {:4} {:4}    {:8.3f}   0.000   0.000  1.00  0.00      {}\n", name,
                     residue, number, 4.0 * number, end);
}

TEST_CASE("Molecules that share a chain's name and its numbers stay apart", "[io][models]") {
  const auto chain = [](std::string_view end) {
    return atom_record(" CA", "ALA", 1, end) + atom_record(" CA", "GLY", 2, end);
  };
  for (const std::string& text :
       {chain("") + "TER\n" + atom_record(" CA", "MET", 0) + atom_record(" CA", "ALA", 1),
        chain("PROA") + chain("PROB")}) {
    const auto model = open_bytes(text, "a.pdb");
    CHECK(model->structure->chains == std::vector<std::string>{"", "#2"});
    CHECK(model->structure->count_residues() == 4);
  }
}

TEST_CASE("Hydrogens that were added without a segment stay in their chain", "[io][models]") {
  const auto model = open_bytes(atom_record(" CA", "ALA", 1, "A") + atom_record(" HA", "ALA", 1), "a.pdb");
  CHECK(model->structure->chains.size() == 1);
}

TEST_CASE("Frames that end with END are models", "[io][models]") {
  const std::string first = atom_record(" CA", "ALA", 1) + "END\n";
  CHECK(open_bytes(first, "a.pdb")->warnings.empty());
  const std::string both = first + atom_record(" CA", "ALA", 2) + "END\n";
  CHECK_THAT(open_bytes(both, "a.pdb")->warnings.at(0), ContainsSubstring("2 models"));
  CHECK(open_bytes(both, "a.pdb", {{"series", "2"}})->atoms.at(0).position.x == 8);
  const std::string numbered = "MODEL        1\n" + replaced(first, "END", "ENDMDL\nEND");
  CHECK_THAT(open_bytes(numbered + numbered, "a.pdb")->warnings.at(0), ContainsSubstring("2 models"));
}

TEST_CASE("The atoms of a simulation have the elements that their names mean", "[io][models]") {
  const auto model =
      open_bytes(atom_record("CA", "ALA", 1) + atom_record("HG", "SER", 2) + atom_record(" CA", "CA", 3) +
                     atom_record(" Na+", "Na+", 4) + atom_record(" CLA", "CLA", 5) +
                     atom_record(" OH2", "TIP3", 6) + atom_record("OW", "SOL", 7),
                 "a.pdb");
  std::vector<int> elements;
  std::ranges::transform(model->atoms, std::back_inserter(elements), &Atom::atomic_number);
  CHECK(elements == std::vector{6, 1, 20, 11, 17, 8, 8});
  CHECK(model->structure->chains.size() == 1);
  CHECK(std::ranges::count(model->structure->residues, Residue::Kind::water, &Residue::kind) == 2);
}

TEST_CASE("An old entry of the archive has the numbers of its lines where elements now stand",
          "[io][models]") {
  const std::string header = fmt::format("{:62}1GDR      1GDR   1\n", "HEADER    OLD");
  CHECK(open_bytes(header + atom_record(" CA", "ALA", 1, "1GDR 190"), "a.pdb")->atoms.at(0).atomic_number ==
        6);
}

TEST_CASE("An mmCIF file says what it lacks, and what is left unread", "[io][models]") {
  std::string block = "data_a\nloop_\n";
  for (const char* const column : {"id", "type_symbol", "label_atom_id", "label_alt_id", "label_comp_id",
                                   "label_asym_id", "label_seq_id", "Cartn_x", "Cartn_y", "Cartn_z"})
    block += fmt::format("_atom_site.{}\n", column);
  block += "1 C CA . ALA A 1 0 0 0\n";
  CHECK(open_bytes(block, "a.cif")->warnings.empty());
  CHECK_THAT(open_bytes(block + replaced(block, "data_a", "data_b"), "a.cif")->warnings.at(0),
             ContainsSubstring("2 data blocks"));
  CHECK_THAT(refusal_of_bytes(replaced(block, "label_alt_id", "other"), "a.cif"),
             ContainsSubstring("label_alt_id"));
}

TEST_CASE("A map that lacks the symmetry of its header is expanded with a warning", "[io][models]") {
  // P -1 takes each voxel to its opposite, at which a cosine is the same and a sine is not.
  for (const bool is_even : {true, false}) {
    Volume map(
        VolumeInfo{.dims = {8, 8, 6}, .crystal = CrystalGrid{.space_group = 2, .sampling = glm::ivec3(8)}});
    auto* const values = reinterpret_cast<float*>(map.allocate_voxels());
    for (size_t voxel = 0; voxel < map.voxels_per_frame(); ++voxel) {
      const float angle = static_cast<float>(voxel % 8) * std::numbers::pi_v<float> / 4;
      values[voxel] = is_even ? std::cos(angle) : std::sin(angle);
    }
    CHECK(whole_cell(map, Progress()).warnings.size() == (is_even ? 0 : 1));
  }
}

TEST_CASE("A bad model is refused with the place and the cause", "[io][models]") {
  CHECK_THAT(refusal_of_bytes(replaced(std::string(small_pdb), "   5.250", "   5,250"), "a.pdb"),
             ContainsSubstring("line 4: columns 31 to 38"));
  CHECK_THAT(refusal_of_bytes(small_pdb.substr(0, 120), "a.pdb"), ContainsSubstring("line 2"));
  CHECK_THAT(refusal_of_bytes("HEADER    EMPTY\nEND\n", "a.pdb"), ContainsSubstring("no atoms"));
  CHECK_THAT(refusal_of_bytes("data_a\n_cell.length_a 'open\n", "a.cif"), ContainsSubstring("line 2: "));
}

double mean_value_at_atoms(const Scene& scene, int frame) {
  std::vector<glm::dvec3> points;
  const Volume& map = *scene.first_volume();
  for (const Atom& atom : scene.sources.back().volume->atoms) {
    const glm::dvec3 voxel = glm::inverse(map.index_to_world) * glm::dvec4(atom.position, 1);
    const bool is_inside = voxel == glm::clamp(voxel, glm::dvec3(0), glm::dvec3(map.dims - 1));
    if (is_inside || map.quantity == Quantity::crystal_density) points.push_back(atom.position);
  }
  const std::vector<double> values =
      colouring_values(scene, {.by = ColourBy::volume, .frame = frame}, points);

  Progress progress;
  const Spread spread = compute_spread(*scene.first_volume(), frame, progress);
  return (std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()) -
          spread.mean) /
         spread.deviation;
}

void check_model(const Volume& model, const nlohmann::json& expected) {
  CHECK(model.atoms.size() == expected.at("atoms").get<size_t>());
  CHECK(model.structure->chains.size() == expected.at("chains").get<size_t>());
  CHECK(model.structure->count_residues() == expected.at("residues").get<size_t>());
  CHECK(std::ranges::count(model.structure->residues, Residue::Kind::water, &Residue::kind) ==
        expected.at("waters").get<int>());
  glm::dvec3 sum(0);
  for (const Atom& atom : model.atoms) sum += atom.position;
  for (int axis = 0; axis < 3; ++axis)
    CHECK(sum[axis] / static_cast<double>(model.atoms.size()) ==
          Approx(expected.at("centroid").at(axis).get<double>()).margin(1e-6));
}

void check_map(const std::filesystem::path& file, const nlohmann::json& expected) {
  if (expected.contains("maps") && expected.at("maps").empty()) {
    CHECK_THAT(refusal(file.string()), ContainsSubstring("no phases"));
    return;
  }
  Progress progress;
  const AddedVolume model{.input = (file.parent_path() / expected.at("model").get<std::string>()).string(),
                          .role = VolumeRole::model};
  const Scene scene = open_scene({file.string()}, progress, {}, {model}).scene;
  const nlohmann::json maps = expected.value("maps", nlohmann::json::array({expected}));
  REQUIRE(scene.first_volume()->frames == std::ssize(maps));
  for (int frame = 0; frame < std::ssize(maps); ++frame) {
    CHECK(mean_value_at_atoms(scene, frame) ==
          Approx(maps[frame].at("mean_sigma_at_atoms").get<double>()).margin(2e-3));
    if (!maps[frame].contains("cell_sigma")) continue;
    const auto cell = open(file.string(), {{"expand", "cell"}});
    CHECK(compute_spread(*cell, frame, progress).deviation ==
          Approx(maps[frame].at("cell_sigma").get<double>()).epsilon(1e-4));
    for (int axis = 0; axis < 3; ++axis)
      CHECK(cell->dims[axis] == maps[frame].at("cell_dims").at(axis).get<int>());
  }
}

TEST_CASE("Models from the field lie in their maps", "[io][field]") {
  const char* const variable = std::getenv("ISOLENS_FIELD_DIR");
  if (variable == nullptr || *variable == '\0') SKIP("ISOLENS_FIELD_DIR is not set");
  const std::filesystem::path folder(variable);
  const nlohmann::json entries = nlohmann::json::parse(std::ifstream(folder / "expected.json"));
  for (const auto& entry : entries.items()) {
    const nlohmann::json& expected = entry.value();
    if (!expected.contains("residues") && !expected.contains("model")) continue;
    DYNAMIC_SECTION(entry.key()) {
      if (expected.contains("residues")) check_model(*open((folder / entry.key()).string()), expected);
      if (expected.contains("model")) check_map(folder / entry.key(), expected);
    }
  }
}

}  // namespace
}  // namespace isolens::test
