import re
from types import SimpleNamespace

import numpy as np
import pytest
from support import ROOT, SMALL, ball, python, same_pixels

import isolens

torch = pytest.importorskip("torch")
ours = pytest.importorskip("isolens.torch")


def balls(device, *radii):
    return torch.tensor(np.stack([ball(radius) for radius in radii]), device=device)


def in_view(device, *radii):
    verts, faces = ours.marching_cubes(balls(device, *radii), 0.1)
    return [one + torch.tensor([0, 0, 3], device=device) for one in verts], faces


def all_equal(found, expected):
    return all(torch.equal(one.cpu(), other.cpu()) for one, other in zip(found, expected, strict=True))


def test_marching_cubes_has_pytorch3ds_defaults(device):
    volumes = balls(device, 7, -1)
    local, faces = ours.marching_cubes(volumes, 0.1)
    assert (local[1], faces[1]) == ([], [])
    in_voxels = ours.marching_cubes(volumes, 0.1, False)[0][0]
    assert torch.allclose(local[0], in_voxels * 2 / torch.tensor([27, 23, 19], device=device) - 1, atol=1e-6)
    middles = (volumes.amax((1, 2, 3)) + volumes.amin((1, 2, 3))) / 2
    assert all_equal(ours.marching_cubes(volumes)[0], ours.marching_cubes(volumes, middles)[0])


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64", "uint8", "int64", "bool"])
def test_marching_cubes_takes_any_type_and_strides(device, dtype):
    volumes = balls(device, 7).clamp(min=0).to(getattr(torch, dtype)).transpose(1, 3)
    expected = ours.marching_cubes(volumes.float().contiguous(), 0.45)
    found = ours.marching_cubes(volumes.requires_grad_(volumes.is_floating_point()), 0.45)
    assert torch.allclose(found[0][0], expected[0][0], atol=1e-6) and all_equal(found[1], expected[1])
    if volumes.requires_grad:
        found[0][0].square().sum().backward()
        assert volumes.grad.dtype == volumes.dtype and volumes.grad.sum() > 0


@pytest.mark.parametrize("has_level", [True, False])
def test_marching_cubes_gradients_match_differences(device, has_level):
    volumes = torch.rand(2, 3, 4, 5, dtype=torch.float64, generator=torch.Generator().manual_seed(1))
    # No value lies near the level, so that a small step moves the vertices and adds none.
    volumes = (volumes + (volumes > 0.5)).to(device).requires_grad_()
    levels = torch.tensor([0.9, 1.1], dtype=torch.float64, requires_grad=True)

    def vertices(values, level):
        return torch.cat(ours.marching_cubes(values, level if has_level else None)[0]).double()

    assert torch.autograd.gradcheck(vertices, (volumes, levels), eps=1e-3, atol=1e-3, nondet_tol=1e-6)


def test_every_form_of_a_batch_gives_the_same_fragments(device):
    verts, faces = in_view(device, 7, 4)
    counts = torch.tensor([len(one) for one in faces], device=device)
    packed = SimpleNamespace(
        verts_packed=lambda: torch.cat(verts),
        faces_packed=lambda: torch.cat([faces[0], faces[1] + len(verts[0])]),
        num_faces_per_mesh=lambda: counts,
    )
    whole = ours.rasterize_meshes(packed, (30, 41), 1e-3, 3)
    assert [tuple(one.shape) for one in whole] == [(2, 30, 41, 3), (2, 30, 41, 3), (2, 30, 41, 3, 3), (2, 30, 41, 3)]
    assert all_equal(ours.rasterize_meshes((verts, faces), (30, 41), 1e-3, 3), whole)
    assert all_equal(ours.rasterize_meshes((in_view("cpu", 7, 4)), (30, 41), 1e-3, 3), whole)
    for second in ((verts[1], faces[1].int()), (verts[1].expand(2, -1, 3), faces[1]), verts[1][faces[1]]):
        index, *values = (one[0] for one in ours.rasterize_meshes(second, (30, 41), 1e-3, 3))
        assert (index >= 0).any()
        assert all_equal([torch.where(index < 0, -1, index + counts[0]), *values], [one[1] for one in whole])


def test_clouds_of_unlike_sizes_take_padded_radii(device):
    clouds, _ = in_view(device, 4, 7)
    radii = torch.tensor([[0.1], [0.03]], device=device).expand(2, len(clouds[1]))
    counts = torch.tensor([len(one) for one in clouds])
    packed = SimpleNamespace(points_packed=lambda: torch.cat(clouds), num_points_per_cloud=lambda: counts)
    whole = ours.rasterize_points(packed, 32, radii, 2)
    assert all_equal(ours.rasterize_points(clouds, 32, radii, 2), whole)
    for image, radius in enumerate((0.1, 0.03)):
        alone = ours.rasterize_points(clouds[image], 32, radius, 2)
        assert (alone[0] >= 0).any() and all_equal([one[0] for one in alone[1:]], [one[image] for one in whole[1:]])


def test_a_face_through_the_camera_is_clipped_in_perspective(device):
    floor = torch.tensor([[-9, -1, 6], [9, -1, 6], [0, -1, -4]], device=device, dtype=torch.float32, requires_grad=True)
    ndc = torch.cat([floor[:, :2] / floor[:, 2:], floor[:, 2:]], 1)
    index, zbuf, _, _ = ours.rasterize_meshes(ndc[None], 32, 0, 1, perspective_correct=True, z_clip_value=1.5)
    depth = 32 / (2 * torch.arange(32, device=device) - 31)
    is_seen = (depth > 1.5) & (depth < 6)
    assert torch.equal(index[0, :, 16, 0] == 0, is_seen)
    assert torch.allclose(zbuf[0, is_seen, 16, 0], depth[is_seen], rtol=1e-4)
    zbuf[0, is_seen, 16, 0].sum().backward()
    # The depths are in proportion to the floor's distance below the camera.
    assert floor.grad[:, 1].sum().item() == pytest.approx(-depth[is_seen].sum().item(), rel=1e-3)


def test_empty_and_wild_geometry_draws_without_harm(device):
    verts, faces = in_view(device, 5)
    index = ours.rasterize_meshes(([[], *verts], [[], *faces]), 16)[0]
    assert index[0].max() == -1 and index[1].max() > 0
    nothing = torch.empty(0, 3, device=device, requires_grad=True)
    for fragments in (ours.rasterize_points(nothing, 8), ours.rasterize_meshes((nothing, nothing.long()), 8)):
        assert fragments[0].max() == -1
        fragments[1].sum().backward()
    values = torch.tensor([0, 1, -1, 0.3, 1e30, -1e30, torch.inf, torch.nan], device=device)
    wild = values[torch.randint(8, (3000, 3), generator=torch.Generator().manual_seed(0))].requires_grad_()
    for fragments in (
        ours.rasterize_points(wild, 20, wild[:, 0].flip(0)),
        ours.rasterize_meshes(wild.view(-1, 3, 3), 20, 0.01),
    ):
        assert -1 <= fragments[0].min() <= fragments[0].max() < 3000
        fragments[1].sum().backward()


def test_bad_arguments_are_named_and_leave_the_kernels_usable(device):
    verts, faces = in_view(device, 5, 6)
    index = torch.zeros(1, 2, 4, 4, dtype=torch.int64, device=device)
    alphas, features = torch.ones(1, 2, 4, 4, device=device), torch.ones(3, 5, device=device)
    for call, message in [
        (lambda: ours.rasterize_meshes((verts[0], faces[0] + 2**32)), "meshes: a face has an index"),
        (lambda: ours.rasterize_meshes((verts[0], faces[0] - 1)), "meshes: a face has an index"),
        (lambda: ours.rasterize_meshes((verts, [faces[0] + 1, faces[1]])), "meshes: a face has an index"),
        (lambda: ours.rasterize_meshes((verts[0], faces[0].float())), "the faces of meshes: expected integers"),
        (lambda: ours.rasterize_meshes((verts, faces), faces_per_pixel=151), "faces_per_pixel must be"),
        (lambda: ours.rasterize_meshes((verts, faces), image_size=(4, 0)), "image_size must be"),
        (lambda: ours.rasterize_points(verts, radius=alphas[0, 0]), "radius: expected"),
        (lambda: ours.rasterize_points(verts[0].to("meta")), "pointclouds: expected a dense tensor"),
        (lambda: ours.alpha_composite(index + 5, alphas, features), "pointsidx: an index"),
        (lambda: ours.weighted_sum(index, alphas[:, :1], features), "alphas: expected"),
        (lambda: ours.marching_cubes(alphas[0]), "vol_batch: expected"),
        (lambda: ours.marching_cubes(alphas, float("nan")), "isolevel must be finite"),
    ]:
        with pytest.raises((TypeError, ValueError), match=f"^{message}"):
            call()
    assert ours.weighted_sum(index, alphas, features).unique().tolist() == [2]
    ours.empty_cache()
    assert ours.weighted_sum(index - 1, alphas, features[:, :0]).unique().tolist() == [0]


@pytest.mark.gpu
def test_kernels_run_in_the_current_stream():
    volumes = balls("cuda", 7)
    expected = ours.rasterize_points(ours.marching_cubes(volumes, 0.1)[0][0] + 0.1, 32, 0.1)
    late = torch.zeros_like(volumes)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(2):
            late.zero_()
            torch.cuda._sleep(200_000_000)
            verts = ours.marching_cubes(late.copy_(volumes), 0.1)[0][0]
            torch.cuda._sleep(200_000_000)
            assert all_equal(ours.rasterize_points(verts + 0.1, 32, 0.1), expected)


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_tensor_that_is_being_trained_can_be_looked_at(device, dtype):
    tensor = balls(device, 7)[None].to(getattr(torch, dtype)).requires_grad_()
    expected = isolens.render(tensor.detach().float().cpu().numpy(), level=0, **SMALL)
    assert same_pixels(isolens.render(tensor, level=torch.tensor(0.0), **SMALL), expected)


def test_the_example_fits_its_silhouettes():
    output = python(ROOT / "docs/examples/fit_silhouettes.py", "fitted.png").stdout
    first, *_, last = map(float, re.findall(r"error ([\d.]+)", output))
    assert last < first / 10


def test_saved_tensors_may_come_back_with_other_strides(device):
    index = torch.arange(48, device=device).view(1, 3, 4, 4) % 5

    def gradients(hooks):
        torch.manual_seed(0)
        inputs = [torch.rand(shape, device=device, requires_grad=True) for shape in (index.shape, (2, 5))]
        with torch.autograd.graph.saved_tensors_hooks(*hooks):
            image = ours.alpha_composite(index, *inputs)
        return torch.autograd.grad(image.square().sum(), inputs)

    plain, packed = gradients([lambda x: x] * 2), gradients([lambda x: x.contiguous()] * 2)
    assert all(torch.allclose(one, other) for one, other in zip(plain, packed, strict=True))


def test_tensors_without_memory_never_reach_a_kernel(device):
    volume = balls(device, 7).requires_grad_()
    ours.marching_cubes(volume, 0.1)[0][0].sgn().sum().backward()
    assert not volume.grad.any()
    emptied = balls(device, 7)
    emptied.untyped_storage().resize_(0)
    with pytest.raises(isolens.UsageError, match="no memory"):
        ours.marching_cubes(emptied, 0.1)


@pytest.mark.filterwarnings("ignore")
def test_compiled_code_is_right_and_traces_are_refused(device):
    def width(volumes):
        return ours.marching_cubes(volumes + 1, 0.1)[0][0].max() * 2

    compiled = torch.compile(width, backend="eager")
    assert [compiled(balls(device, radius)) for radius in (3, 6)] == [width(balls(device, radius)) for radius in (3, 6)]
    with pytest.raises(isolens.UsageError, match="trace"):
        torch.jit.trace(width, balls(device, 3))
