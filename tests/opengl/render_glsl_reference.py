#!/usr/bin/env python3
"""Draw glsl/scene.toml with real OpenGL and a pair of shaders, to NAME.png beside each pair.

    render_glsl_reference.py glsl/NAME.vert...

It needs what render_reference.py needs. It is an ordinary host program: it sets the fixed-function state, and the
uniforms that it knows by name.
"""

import sys
import tomllib
from pathlib import Path

import numpy as np
import render_reference as fixed
from PIL import Image
from render_reference import GL, arrays, osmesa

# The interpreter draws these pictures too, so they are small.
fixed.WIDTH, fixed.HEIGHT = WIDTH, HEIGHT = 320, 240
ATTRIBUTES = {"position": slice(0, 3), "normal": slice(3, 6), "uv": slice(6, 8)}


def link(vertex_path: Path) -> int:
    program = GL.glCreateProgram()
    for kind, suffix in ((GL.GL_VERTEX_SHADER, ".vert"), (GL.GL_FRAGMENT_SHADER, ".frag")):
        shader = GL.glCreateShader(kind)
        GL.glShaderSource(shader, vertex_path.with_suffix(suffix).read_text())
        GL.glCompileShader(shader)
        if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
            sys.exit(GL.glGetShaderInfoLog(shader).decode())
        GL.glAttachShader(program, shader)
    GL.glBindAttribLocation(program, 0, "position")
    GL.glLinkProgram(program)
    return program


def model_matrix(obj: dict) -> np.ndarray:
    x, y, z = (fixed.rotation(axis, angle) for axis, angle in enumerate(obj.get("rotation", [0, 0, 0])))
    matrix = np.eye(4)
    matrix[:3, :3] = z @ y @ x @ np.diag(np.ones(3) * obj.get("scale", 1))
    matrix[:3, 3] = obj.get("position", [0, 0, 0])
    return matrix


def set_uniforms(program: int, scene: dict, material: dict, model: np.ndarray) -> None:
    """OpenGL's own modelview matrix must hold the view alone."""
    for name, columns in (
        ("model", model.T),
        ("view", GL.glGetFloatv(GL.GL_MODELVIEW_MATRIX)),
        ("projection", GL.glGetFloatv(GL.GL_PROJECTION_MATRIX)),
    ):
        GL.glUniformMatrix4fv(GL.glGetUniformLocation(program, name), 1, False, np.array(columns, np.float32, order="C"))
    for name, vector in (
        ("lightPosition", scene["light"][0]["position"]),
        ("cameraPosition", scene["camera"]["position"]),
        ("globalAmbient", scene["lighting"]["ambient"]),
        ("materialDiffuse", material["diffuse"]),
        ("materialSpecular", material["specular"]),
    ):
        GL.glUniform3f(GL.glGetUniformLocation(program, name), *vector)
    GL.glUniform1f(GL.glGetUniformLocation(program, "shininess"), material["shininess"])


def draw_object(program: int, scene: dict, obj: dict, folder: Path) -> None:
    material = scene["material"][obj["material"]]
    white = np.full(3, 255, np.uint8)
    GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGB8, 1, 1, 0, GL.GL_RGB, GL.GL_UNSIGNED_BYTE, white)
    fixed.set_material(material, folder)
    fixed.switch(GL.GL_CULL_FACE, obj["shape"] == "quad")
    set_uniforms(program, scene, material, model_matrix(obj))

    unplaced = {key: value for key, value in obj.items() if key not in ("position", "rotation", "scale")}
    triangles = fixed.world_geometry(unplaced, folder)
    for name, part in ATTRIBUTES.items():
        if (location := GL.glGetAttribLocation(program, name)) >= 0:
            values = np.ascontiguousarray(triangles[..., part], np.float32)
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribPointer(location, values.shape[-1], GL.GL_FLOAT, False, 0, values)
    GL.glPushMatrix()
    GL.glMultMatrixd(model_matrix(obj).T.copy())
    fixed.draw(triangles)
    GL.glPopMatrix()


def render(vertex_path: Path) -> None:
    scene = tomllib.loads((vertex_path.parent / "scene.toml").read_text())
    context = osmesa.OSMesaCreateContextExt(osmesa.OSMESA_RGBA, 24, 0, 0, None)
    pixels = arrays.GLubyteArray.zeros((HEIGHT, WIDTH, 4))
    osmesa.OSMesaMakeCurrent(context, pixels, GL.GL_UNSIGNED_BYTE, WIDTH, HEIGHT)
    GL.glClearColor(*scene["render"]["background"], 1)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
    GL.glDisable(GL.GL_DITHER)
    GL.glEnable(GL.GL_DEPTH_TEST)
    for array in (GL.GL_VERTEX_ARRAY, GL.GL_NORMAL_ARRAY, GL.GL_TEXTURE_COORD_ARRAY):
        GL.glEnableClientState(array)
    fixed.set_camera(scene["camera"])
    fixed.set_lights(scene["lighting"], scene["light"])
    program = link(vertex_path)
    GL.glUseProgram(program)
    for obj in scene["object"]:
        draw_object(program, scene, obj, vertex_path.parent)
    GL.glFinish()
    Image.fromarray(np.array(pixels)[::-1, :, :3]).save(vertex_path.with_suffix(".png"), optimize=True)
    osmesa.OSMesaDestroyContext(context)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        render(Path(argument))
