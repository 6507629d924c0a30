"""Poses FBX files in Blender, for .ci/js/pipeline.mjs: blender.py JOBS ANSWERS."""

import json
import sys
from pathlib import Path

import bpy  # type: ignore[import-untyped]


def surface(file: str, clip: str | None, frame: float) -> list[list[float]]:
    """The vertices that faces use, with Y up, in a take or with none in the stored pose."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=file, use_anim=clip is not None, anim_offset=0.0)
    for owner in [*bpy.data.objects, *bpy.data.shape_keys]:
        if owner.animation_data:
            # The importer calls an action OWNER|TAKE, and then |LAYER unless that is the only one.
            names = [f"{owner.name}|{clip}", f"{owner.name}|{clip}|BaseLayer"]
            (action,) = (action for action in bpy.data.actions if action.name in names)
            owner.animation_data.action = action
            owner.animation_data.action_slot = action.slots[0]
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
    graph = bpy.context.evaluated_depsgraph_get()
    points = []
    for node in (node.evaluated_get(graph) for node in bpy.data.objects if node.type == "MESH"):
        for vertex in {corner.vertex_index for corner in node.data.loops}:
            x, y, z = node.matrix_world @ node.data.vertices[vertex].co
            points.append([x, z, -y])
    return points


jobs = json.loads(Path(sys.argv[1]).read_text())
Path(sys.argv[2]).write_text(json.dumps([surface(job["file"], job.get("clip"), job["frame"]) for job in jobs]))
