"""PyTorch3D's own results, with the tolerances that the reference's README gives."""

import numpy as np
import pytest
from support import shared_files

torch = pytest.importorskip("torch")
ours = pytest.importorskip("isolens.torch")


def cases(pattern):
    return pytest.mark.parametrize("file", shared_files("ISOLENS_REFERENCE_DIR", pattern))


def load(file, device):
    return {name: torch.tensor(values, device=device) for name, values in np.load(file).items()}


def assert_near(found, expected, share, where=...):
    assert found.shape == expected.shape
    assert (found - expected)[where].abs().max() <= share * expected.abs().max()


def check_fragments(case, index_name, fragments, positions, gradient_name):
    """`fragments` has the arrays of one image by their names."""
    index = fragments.pop(index_name)
    agrees = (index == case[index_name]).all(-1)
    assert agrees.float().mean() >= 0.99
    for name, values in fragments.items():
        assert_near(values.detach(), case[name], 1e-4, agrees)
    sum((values * case[f"grad_{name}"]).sum() for name, values in fragments.items()).backward()
    # A primitive that is in one list of a pixel and not in the other gets another gradient.
    is_settled = torch.ones(len(positions), dtype=torch.bool, device=index.device)
    unsettled = torch.cat([index[~agrees], case[index_name][~agrees]]).flatten().long()
    is_settled[unsettled[unsettled >= 0]] = False
    assert is_settled.float().mean() > 0.6
    assert_near(positions.grad, case[gradient_name], 1e-3, is_settled)


@cases("mesh_*.npz")
def test_meshes(file, device):
    case = load(file, device)
    corners = case["face_verts"].requires_grad_()
    height, width, layers = case["zbuf"].shape
    switches = [bool(case[name]) for name in ("perspective_correct", "clip_barycentric", "cull_backfaces")]
    found = ours.rasterize_meshes(corners, (height, width), float(case["blur_radius"]), layers, None, None, *switches)
    assert found[0].dtype == torch.int64
    fragments = dict(zip(["pix_to_face", "zbuf", "bary", "dists"], (batch[0] for batch in found), strict=True))
    check_fragments(case, "pix_to_face", fragments, corners, "grad_face_verts")


@cases("points_*.npz")
def test_points(file, device):
    case = load(file, device)
    points = case["points"].requires_grad_()
    height, width, layers = case["zbuf"].shape
    found = ours.rasterize_points(points, (height, width), case["radius"], layers)
    assert found[0].dtype == torch.int32
    fragments = dict(zip(["idx", "zbuf", "dists"], (batch[0] for batch in found), strict=True))
    check_fragments(case, "idx", fragments, points, "grad_points")


@cases("composite_*.npz")
@pytest.mark.parametrize(("dtype", "share"), [("float32", 1e-4), ("float16", 2e-3), ("bfloat16", 2e-2)])
@pytest.mark.parametrize(
    ("name", "function"), [("alpha", "alpha_composite"), ("sum", "weighted_sum"), ("norm", "norm_weighted_sum")]
)
def test_compositors(file, device, name, function, dtype, share):
    case = load(file, device)
    alphas, features = case["alphas"].requires_grad_(), case["features"].to(getattr(torch, dtype)).requires_grad_()
    image = getattr(ours, function)(
        case["idx"].long().permute(2, 0, 1)[None], alphas.permute(2, 0, 1)[None], features.t()
    )
    assert image.dtype == features.dtype
    pixels = image[0].permute(1, 2, 0)
    assert_near(pixels.detach(), case[f"{name}_image"], share)
    (pixels * case["grad_image"]).sum().backward()
    assert_near(alphas.grad, case[f"{name}_grad_alphas"], max(share, 1e-3))
    assert_near(features.grad, case[f"{name}_grad_features"], max(share, 1e-3))


@cases("cubes_noise_*.npz")
def test_marching_cubes(file, device):
    case = load(file, device)
    (verts,), (faces,) = ours.marching_cubes(case["volume"][None], float(case["level"]), return_local_coords=False)
    assert (verts.shape, faces.shape, faces.dtype) == (case["verts"].shape, case["faces"].shape, torch.int64)
    distances, theirs = torch.cdist(verts.double(), case["verts"].double()).min(1)
    assert distances.max() < 1e-5

    # Diagonals are free, but the triangles that both have show the winding.
    def turns(triangles):
        return {tuple(row[i:] + row[:i]) for row in triangles.tolist() for i in range(3)}

    assert len(turns(theirs[faces]) & turns(case["faces"])) > len(faces)
    assert not turns(theirs[faces].flip(1)) & turns(case["faces"])


@cases("cubes_triangle_counts.npz")
def test_triangles_of_each_cell(file, device):
    cells = (torch.arange(256, device=device)[:, None] >> torch.arange(8, device=device) & 1).view(256, 2, 2, 2)
    assert [len(faces) for faces in ours.marching_cubes(cells, 0.5)[1]] == load(file, "cpu")["triangles"].tolist()
