"""Bakes normal maps with Sinew and with Blender's Cycles, and compares them: normals.py SINEW FOLDER [MODEL]...

The pairs are a torus with a bumpy one, and each model's reduction with its subdivision. FOLDER gets both maps of each.
"""

import math
import subprocess
import sys
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-untyped]
import numpy as np

SIZE = 512
DEGREES_MAX = 3.0
# Of the low mesh's size: how far each program looks for the high one.
REACH = 0.01

program, folder = sys.argv[1], Path(sys.argv[2])


def sinew(*words: object) -> str:
    run = subprocess.run([program, *map(str, words)], capture_output=True, text=True)
    if run.returncode != 0:
        sys.exit(run.stderr)
    return run.stdout


def torus(file: Path, sides: int, bump: float) -> Path:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.mesh.primitive_torus_add(major_segments=2 * sides, minor_segments=sides, minor_radius=0.4)
    bpy.ops.object.shade_smooth()
    vertices = bpy.context.object.data.vertices
    heights = [bump * math.prod(math.sin(17 * part + 1) for part in vertex.co) for vertex in vertices]
    for vertex, offset in zip(
        vertices, [own.normal * height for own, height in zip(vertices, heights, strict=True)], strict=True
    ):
        vertex.co += offset
    bpy.ops.export_scene.gltf(filepath=str(file))
    return file


def joined(file: Path) -> Any:  # noqa: ANN401
    """The meshes of a file as one object, in their stored pose."""
    bpy.ops.import_scene.gltf(filepath=str(file), disable_bone_shape=True, guess_original_bind_pose=False)
    nodes = list(bpy.context.selected_objects)
    for node in nodes:
        if node.type == "ARMATURE":
            node.data.pose_position = "REST"
        node.select_set(node.type == "MESH")
    bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
    if len(bpy.context.selected_objects) > 1:
        bpy.ops.object.join()
    return bpy.context.object


def pixels(image: Any) -> Any:  # noqa: ANN401
    values = np.empty(4 * SIZE * SIZE, dtype=np.float32)
    image.pixels.foreach_get(values)
    return values.reshape(-1, 4)


def compare(name: str, low_file: Path, high_file: Path) -> float:
    """The mean angle between the two maps, in degrees, over the texels where Blender's ray meets the front of a face.

    Where parts touch or overlap, its ray starts inside the other part, and bakes a normal that points into the surface.
    """
    bpy.ops.wm.read_factory_settings(use_empty=True)
    high, low = joined(high_file), joined(low_file)
    places = np.array(
        [low.matrix_world @ vertex.co for vertex in low.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices]
    )
    reach = REACH * float(np.linalg.norm(np.ptp(places, axis=0)))
    theirs = bpy.data.images.new("map", SIZE, SIZE, alpha=True, is_data=True)
    theirs.generated_color = (0.5, 0.5, 1, 0)
    material = bpy.data.materials.new("target")
    nodes = material.node_tree.nodes
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image, nodes.active.select = theirs, True
    # The high mesh loses its materials, so that no normal map of its own is baked.
    for node in (low, high):
        node.data.materials.clear()
        node.select_set(True)
    low.data.materials.append(material)
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples = "CYCLES", 1
    bpy.ops.object.bake(
        type="NORMAL", use_selected_to_active=True, cage_extrusion=reach, max_ray_distance=2 * reach, margin=0, use_clear=False
    )
    baked = pixels(theirs)
    theirs.save(filepath=str(folder / f"{name}-blender.png"))

    file = folder / f"{name}-sinew.png"
    sinew("mesh", "bake-normals", low_file, "--high", high_file, "--size", SIZE, "--within", reach, "-o", file)
    ours = bpy.data.images.load(str(file))
    ours.colorspace_settings.name = "Non-Color"
    is_baked = baked[:, 3] > 0.5
    one, other = (2 * colours[is_baked, :3] - 1 for colours in (baked, pixels(ours)))
    angles, tilts = (
        np.degrees(np.arctan2(np.linalg.norm(np.cross(one, to), axis=1), (one * to).sum(axis=1))) for to in (other, [0, 0, 1])
    )
    is_front = one[:, 2] > 0
    print(
        f"{name}: {angles.mean():.2f} deg from Blender's on average over {len(angles)} texels, and {angles[is_front].mean():.2f} "
        f"over the {is_front.mean():.1%} where it bakes a front; a flat map is {tilts[is_front].mean():.1f} deg from those",
        file=sys.stderr,
    )
    return float(angles[is_front].mean())


means = [compare("torus", torus(folder / "low.glb", 24, 0), torus(folder / "high.glb", 128, 0.02))]
for model in map(Path, sys.argv[3:]):
    low, high = folder / "low.glb", folder / "high.glb"
    sinew("mesh", "subdivide", model, "--steps", 2, "-o", high)
    sinew("mesh", "reduce", model, "--triangles", sinew("pose", model, "--obj", "-").count("\nf ") // 2, "-o", low)
    means.append(compare(model.stem, low, high))
if not all(mean <= DEGREES_MAX for mean in means):
    sys.exit(f"a map is over {DEGREES_MAX} deg from Blender's")
