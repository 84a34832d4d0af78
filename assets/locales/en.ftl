# English. Every key here is also in zh-CN.ftl. A key's help is its tooltip, or what to do about an error.

## Menus and bars

menu-file = File
menu-edit = Edit
menu-view = View
menu-lessons = Lessons
menu-scenes = Scenes
menu-new = New
menu-open = Open…
    .help = A scene, a model or an image. Dropping a file on the window does the same.
menu-recent = Open recent
menu-save = Save
menu-save-as = Save as…
menu-revert = Revert
    .help = Goes back to the saved scene. It can be undone.
menu-screenshot = Screenshot…
menu-export = Copy as OpenGL…
    .help = The camera, the lights and the selected material, as C calls.
menu-quit = Quit
menu-undo = Undo
menu-redo = Redo
menu-duplicate = Duplicate
menu-delete = Delete
menu-deselect = Clear selection and probe
menu-step = Step 4°
menu-reset = Reset camera and globe
menu-help = Help card
menu-panels = Panels
menu-renderer = Renderer
menu-language = Language / 语言
menu-scale = Interface size
language-system = As the system
play = Play
pause = Pause
renderer-gpu = GPU
renderer-cpu = CPU
status-idle = at rest
status-triangles = { $count } triangles
status-loading = Loading… { $seconds } s
status-saved = Saved { $name }
status-draft = CPU draft. Pause for the full picture.
status-refining = The CPU is drawing…
picture = Picture

## Built-in scenes

scene-globe-room = Globe room
scene-sphere-chart = Sphere chart
scene-materials = Teapots
scene-blank = New scene
scene-lesson-terms = 1. The three terms
scene-lesson-shininess = 2. Shininess
scene-lesson-shading = 3. Flat, Gouraud and per-pixel
scene-lesson-phong-blinn = 4. Phong and Blinn
scene-lesson-lights = 5. Kinds of light
scene-lesson-shadows = 6. Projected shadows

## Cards. In the help card, the text is the keys and the help is what they do.

help-x = A  D
    .help = left, right
help-y = Q  E
    .help = down, up
help-z = W  S
    .help = away, nearer
help-turn = ←  →
    .help = turn
help-tip = ↑  ↓
    .help = tip
help-pause = Space
    .help = pause
help-step = N
    .help = step 4°
help-reset = R
    .help = reset
help-orbit = Drag
    .help = orbit
help-pan = Right drag
    .help = pan
help-zoom = Wheel
    .help = zoom
help-hide = H  P
    .help = hide help, panels
lesson-try = Try it:
lesson-next = Next lesson
lesson-page = Page
recovery-title = Unsaved edits were found
recovery-text = Phong Lab ended before your edits to { $name } were saved.
recovery-restore = Restore
recovery-discard = Discard
problems = Problems
dismiss = Dismiss

## Dialogs and common words

ok = OK
cancel = Cancel
close = Close
copy = Copy
add = Add…
remove = Remove
show = Show
hide = Hide
reset = Reset
reset-default = Set to the default
choose-file = Choose a file…
supported-files = Supported files
not-in-opengl = not in OpenGL
unsaved-title = Save your changes to { $name }?
unsaved-text = They will be lost otherwise.
unsaved-discard = Don't save
overwrite-title = Replace { $name }?
overwrite-text = The file has changes of its own that could not be loaded. Replacing it loses them.
too-long-to-edit = This text is too long to edit here. Edit it in the scene file.
dialog-waiting = Choose a file in the other window, or press Esc.
dialog-type-path = The file's path:
dialog-exists = A file of this name exists.
dialog-replace = Replace

## Panels

tab-material = Material
tab-light = Light
tab-outline = Outline
tab-scene = Scene
tab-probe = Probe
tab-compare = Compare
section-maps = Textures
section-presets = Presets
section-highlight = Shading and highlight
section-shadows = Shadows
section-switches = Switches
section-model = Light model
section-camera = Camera
section-motion = Keys and bounds
section-lesson = Lesson card
material-editing = Editing
material-own = (its own)
material-none = Click something in the picture to edit its material.
material-not-named = { $name } shows its own materials, or the default one.
material-give = Give it a material to edit
light-hint = Drag a light's marker in the picture to move it.
light-none = This scene has no lights.
outline-hint = Select something here or in the picture to edit it.
add-model = Model from a file…
add-point = Point light
add-directional = Directional light
add-spot = Spot light
size-apart = xyz
    .help = Sets x, y and z apart.
opengl-defaults = Use OpenGL's defaults
    .help = Gouraud shading, Blinn's highlight, a distant viewer and a single colour.
plot-caption = The highlight, as the eye leaves the mirror direction.
plot-shininess = For n = { $shininess } and the first light:
chart-add-row = + Row
chart-remove-row = − Row
chart-add-column = + Column
chart-remove-column = − Column
chart-light = Light, in levels of 255
chart-ambient-intensity = Ambient Ia
chart-diffuse-intensity = Diffuse Id
chart-specular-intensity = Specular Is

## The keys of a scene file, as table-key

camera-projection = Projection
    .help = With perspective, far things look smaller. Without it, all rays are parallel.
camera-fov = Field of view
    .help = The angle from the picture's bottom to its top, in degrees.
camera-height = View height
    .help = How much of the scene fits between the picture's bottom and top.
camera-position = Position
    .help = Where the eye is.
camera-look_at = Looks at
    .help = The point in the middle of the picture. Dragging orbits around it.
camera-up = Up
    .help = The direction that is up in the picture.
camera-near = Near plane
    .help = Nothing nearer than this is drawn.
camera-far = Far plane
    .help = Nothing farther than this is drawn.
render-view = Show
    .help = The lit picture, one term alone, the normals as colours, or the triangles.
render-lighting = Lighting
    .help = When off, a surface is its diffuse colour times its texture.
render-textures = Textures
    .help = When off, all maps are left out.
render-depth_test = Depth test
    .help = When off, later objects cover earlier ones, however far away they are.
render-antialias = Antialiasing
    .help = Smooths the edges of objects and shadows, with four samples a pixel.
render-background = Background
    .help = The colour where nothing is drawn.
render-mistakes = Classic mistakes
    .help = Faults of students' programs, made on purpose by the CPU renderer.
lighting-shading = Shading
    .help = Where the equation is worked out: at each pixel, at each vertex, or once for a triangle.
lighting-specular = Highlight
    .help = Blinn uses N·H, as OpenGL does. Phong uses R·V.
lighting-ambient = Global ambient
    .help = Light that comes from everywhere, and from no light in particular.
lighting-local_viewer = Local viewer
    .help = When on, V points at the eye. When off, V is the camera's axis everywhere.
lighting-separate_specular = Highlight after texture
    .help = When on, a dark texture does not darken the highlight.
lighting-backlit_highlights = Highlights on the unlit side
    .help = Keeps the highlight where N·L ≤ 0. OpenGL drops it.
lighting-shader = Shader
    .help = A WGSL file that replaces the GPU's lighting equation. “phong-lab new” writes one to start from.
shadows-mode = Shadows
    .help = Planar shadows fall only on quads. Ray-traced ones fall on everything, and need the CPU.
shadows-color = Colour
    .help = What a planar shadow blends toward.
shadows-opacity = Opacity
    .help = How far each light's planar shadow blends.
motion-spin_speed = Spin speed
    .help = Degrees a second. 240 is 4° a frame at 60 Hz.
motion-move_speed = Move speed
    .help = Units a second, while a key is held.
motion-turn_speed = Turn speed
    .help = Degrees a second, while an arrow key is held.
motion-bounds_min = Bounds from
    .help = The low corner of the box that steered objects stay inside.
motion-bounds_max = Bounds to
    .help = The high corner of the box that steered objects stay inside.
lesson-title = Title
    .help = The heading of the card below the picture.
lesson-text = Text
    .help = What the card explains.
lesson-task = To try
    .help = Something for the student to do.
lesson-title_zh = Chinese title
    .help = Shown in place of the title when the window is in Chinese.
lesson-text_zh = Chinese text
    .help = Shown in place of the text when the window is in Chinese.
lesson-task_zh = Chinese task
    .help = Shown in place of the task when the window is in Chinese.
chart-shininess = Shininess n of each row
    .help = GL_SHININESS: higher makes a smaller highlight.
chart-diffuse = Each column
    .help = GL_DIFFUSE: the share of red, green and blue light that is scattered.
chart-specular = ks
    .help = GL_SPECULAR: the strength of the highlight.
light-name = Name
    .help = Shown in the outline and the probe.
light-enabled = On
    .help = A light that is off adds nothing.
light-kind = Kind
    .help = A bulb, the sun, or a bulb with a cone.
light-position = Position
    .help = Where the light is.
light-direction = Direction
    .help = The way that it shines. L points the other way.
light-ambient = Ambient
    .help = La: lights every surface, whichever way it faces.
light-diffuse = Diffuse
    .help = Ld: lights the surfaces that face it. It may be above 1.
light-specular = Specular
    .help = Ls: the colour of its highlights.
light-attenuation = Attenuation
    .help = k0, k1 and k2: the light is divided by k0 + k1 d + k2 d² at distance d.
light-spot_cutoff = Cone angle
    .help = Degrees from the cone's axis to its edge: 0 to 90, or 180 for no cone.
light-spot_exponent = Cone falloff
    .help = Higher gathers the light toward the cone's axis.
light-casts_shadows = Casts shadows
    .help = Whether objects throw shadows from this light.
material-ambient = Ambient
    .help = ka: the share of ambient light that is reflected.
material-diffuse = Diffuse
    .help = kd: the share of direct light that is scattered in all directions.
material-specular = Specular
    .help = ks: the colour and strength of the highlight.
material-emission = Emission
    .help = ke: the surface's own glow. It lights nothing else.
material-shininess = Shininess
    .help = n: higher makes a smaller highlight. OpenGL stops at 128; more can be typed.
material-texture = Texture
    .help = An image that multiplies the ambient, diffuse and emitted light.
material-specular_map = Specular map
    .help = An image that multiplies the highlight: white shines and black does not.
material-emission_map = Emission map
    .help = An image that multiplies the emission, which must not be black.
material-texture_repeat = Repeat
    .help = How many times the images repeat, across and up.
material-alpha_cutoff = Alpha cutoff
    .help = Texels with less alpha than this are holes. 0 ignores alpha.
material-lit = Lit
    .help = When off, the surface is its diffuse colour times its texture.
object-name = Name
    .help = Shown in the outline and the probe.
object-shape = Shape
    .help = A built-in shape, or a model from a file.
object-material = Material
    .help = One of the scene's materials; or else a model's own, or the default.
object-position = Position
    .help = Where its origin is. A lamp's is measured from its light.
object-rotation = Rotation
    .help = Degrees about the fixed x, then y, then z axes.
object-scale = Scale
    .help = Its size. A negative value mirrors it.
object-radius = Radius
    .help = From the centre or axis to the surface; for a torus, to the tube's middle.
object-tube_radius = Tube radius
    .help = Half the thickness of the ring.
object-height = Height
    .help = Its length along y.
object-slices = Slices
    .help = How many pieces it is cut into around its axis.
object-stacks = Stacks
    .help = How many pieces it is cut into along its axis.
object-size = Size
    .help = The box's sides along x, y and z.
object-corners = Corners
    .help = Counter-clockwise seen from the front, from the image's bottom left.
object-axis_radius = Axis radius
    .help = Half the thickness of the rods at the poles.
object-axis_length = Axis length
    .help = How far each rod stands out.
object-axis_material = Axis material
    .help = The material of the two rods.
object-light = Light
    .help = The number, from 0, of the light that the lamp follows.
object-frame = Lining, ribs and cord
    .help = Shows the unlit shade as a solid that hangs from above.
object-file = File
    .help = An OBJ, glTF, GLB, STL or PLY model.
object-fit = Fit to
    .help = Centres the model and scales it to this diameter. 0 keeps its own size and place.
object-visible = Visible
    .help = A hidden object casts no shadow either.
object-casts_shadow = Casts a shadow
    .help = Whether it is flattened onto the quads.
object-receives_shadow = Receives shadows
    .help = Whether shadows fall on this quad.
object-spins = Spins
    .help = Turns about its own y axis, by the clock.
object-steered = Moved by the keys
    .help = The ten keys move and turn it, inside the scene's bounds.

## Choices

choice-perspective = Perspective
choice-orthographic = Orthographic
choice-lit = All terms
choice-ambient = Ambient only
choice-diffuse = Diffuse only
choice-specular = Specular only
choice-normals = Normals
choice-wireframe = Wireframe
choice-per-pixel = Per pixel
choice-gouraud = Gouraud
choice-flat = Flat
choice-blinn = Blinn
choice-phong = Phong
choice-planar = Planar
choice-off = Off
choice-ray-traced = Ray-traced
choice-point = Point
choice-directional = Directional
choice-spot = Spot
choice-sphere = Sphere
choice-quad = Quad
choice-box = Box
choice-cylinder = Cylinder
choice-cone = Cone
choice-torus = Torus
choice-teapot = Teapot
choice-globe = Globe
choice-lamp = Lamp
choice-mesh = Model

## Presets

preset-emerald = Emerald
preset-jade = Jade
preset-obsidian = Obsidian
preset-pearl = Pearl
preset-ruby = Ruby
preset-turquoise = Turquoise
preset-brass = Brass
preset-bronze = Bronze
preset-chrome = Chrome
preset-copper = Copper
preset-gold = Gold
preset-silver = Silver
preset-black-plastic = Black plastic
preset-cyan-plastic = Cyan plastic
preset-green-plastic = Green plastic
preset-red-plastic = Red plastic
preset-white-plastic = White plastic
preset-yellow-plastic = Yellow plastic
preset-black-rubber = Black rubber
preset-cyan-rubber = Cyan rubber
preset-green-rubber = Green rubber
preset-red-rubber = Red rubber
preset-white-rubber = White rubber
preset-yellow-rubber = Yellow rubber

## The probe

probe-hint = Click any pixel of the picture to see how it gets its colour. The probe stays on that point while you change the scene; Esc removes it.
probe-headline = Pixel ({ $x }, { $y }) is { $color }
probe-background = Nothing is drawn here: this is the background colour.
probe-on-edge = This pixel is on an edge, so antialiasing mixes the colour below with its neighbour's.
probe-mistakes = Mistakes are switched on, so some results do not follow from their formulas: { $names }
probe-outside = pixel ({ $x }, { $y }) is outside the { $width }×{ $height } picture
    .help = x and y count from 0, at the top left
probe-point = Point
probe-texel = Texel
probe-light = Light: { $name }
probe-light-at = Light: { $name }, at vertex { $index }
probe-vertices = The triangle's vertices
probe-vertex = Vertex { $index }
probe-weight = weight w = { $weight }
probe-primary = Primary
probe-highlight = Highlight
probe-sum = Adding up
probe-clamped = Clamped
probe-unlit = Unlit
probe-blocked = in shadow
probe-shadow = Shadow of { $caster }, from { $light }
probe-blocked-at = Blocked at
probe-plane = Plane
probe-matrix = Matrix
probe-blend = Blended
probe-final = Final colour
built-in-model = The CPU renderer and the probe show the built-in lighting model, not this scene's shader.

## Comparing

rival-none = Nothing
rival-shading = Gouraud against per-pixel
rival-specular = Phong against Blinn
rival-shadows = Planar against ray-traced shadows
rival-renderer = GPU against CPU
rival-mistake = A classic mistake
rival-file = A picture file…
    .help = A picture of this scene from your own program. It reloads whenever the program rewrites it.
compare-hint = Set the scene beside another version of itself. Or drop your own program's picture of it here, to learn what is wrong with that.
compare-probe-hint = Click a pixel to read both sides. The Probe tab explains them.
compare-split = Side by side
compare-difference = Difference × 4
compare-correct = Correct
diagnosis-working = Looking for mistakes… The scene must be at rest.
diagnosis-cause = { $title }: { $percent }% of the difference
diagnosis-alternatives = These would look much the same
verdict-matches = The picture matches the scene.
verdict-mistakes = The picture differs from the scene. This explains it:
verdict-geometry = The outlines are not where the scene has them. Check the camera, the picture's shape and the objects' places before the lighting.
verdict-unexplained = The picture differs from the scene, and no classic mistake explains it. Check the values of the lights and materials.
picture-too-small = this picture is too small to compare; it needs 16 pixels each way

## The classic mistakes: what each looks like, and how to mend it

mistake-reversed-light = Light vector reversed
    .help = The side that faces the light is dark, and the far side is lit. L must point from the surface to the light: normalize(light − point).
mistake-unnormalized-normals = Normals not normalised
    .help = Highlights fade inside each triangle and survive only near vertices. Interpolation shortens normals, so normalise again at every pixel.
mistake-other-specular = R·V and N·H mixed up
    .help = Highlights are in the right place but too small or too large. Use the model that the scene names: N·H needs about four times the exponent of R·V.
mistake-other-viewer = Wrong kind of viewer
    .help = Highlights are out of place, more so toward the picture's edges. A local viewer's V is normalize(eye − point); a distant one's is the camera's axis.
mistake-per-vertex = Lit at the vertices
    .help = Highlights are angular or missing, and large faces have no pool of light. Interpolate the normal and position, and work out the equation at each pixel.
mistake-gamma = Gamma applied
    .help = The whole picture is pale, most of all in the dark tones. The fixed function stores its values as they are: drop pow(colour, 1/2.2) or the sRGB framebuffer.
mistake-no-ambient = No ambient term
    .help = What faces away from the lights is black, and all else is a little dark. Add ka times the global ambient, and ka times each light's.
mistake-backlit-highlights = Highlights on the unlit side
    .help = A highlight spills past the edge of the lit side. Add the specular term only where N·L > 0.
mistake-negative-diffuse = N·L not clamped
    .help = The unlit side is darker than the ambient colour, and one light eats another. Use max(N·L, 0).
mistake-wraparound = Values wrap past 255
    .help = The brightest places turn dark or take strange colours, with hard edges. Clamp each channel before it becomes a byte.
mistake-untransformed-normals = No inverse transpose
    .help = Stretched objects are shaded as if they had another shape. Transform normals by the inverse transpose of the model matrix.
mistake-swapped-channels = Red and blue swapped
    .help = Red things are blue and blue things are red, while greys are right. Check whether the image or window expects BGR or RGB.
mistake-upside-down = Upside down
    .help = The picture is mirrored from top to bottom. OpenGL's rows start at the bottom and most image files' at the top, so flip them when saving.
mistake-double-shadow = Shadows darken twice
    .help = Where two objects' shadows from one light overlap, the floor is darker; with no face culling, every shadow is. Mark shadowed pixels in the stencil buffer, so that each is blended once.
mistake-false-shadow = False shadows
    .help = A shadow comes from something beyond the light or behind the plane. The matrix flattens everything, so clip casters to the space between the plane and the light.

## Files

file-missing = there is no such file
named-file-missing = there is no file { $file }
    .help = paths are relative to the scene file
file-unreadable = it cannot be read: { $detail }
file-unwritable = it cannot be written: { $detail }
file-not-ordinary = this is a folder or a device, not a file
file-empty = the file is empty
file-too-large = the file is larger than the limit of { $limit } MB
file-not-utf8 = this is not UTF-8 text
    .help = save the file as UTF-8
file-cut-off = the file is cut off before its end
    .help = export or download it again
reload-conflict = The file changed something that you had changed here, and its version now shows.
    .help = Undo brings yours back.
no-recovery = no recovery copy of unsaved edits can be kept: { $detail }

## Scene files

toml-syntax = this is not valid TOML: { $detail }
path-has-escape = a backslash between double quotes starts an escape
    .help = write paths with /, or between single quotes: 'maps\wood.png'
format-newer = the file has format { $version }, from a newer Phong Lab
    .help = update Phong Lab to open it
format-invalid = expected the number { $version }
unknown-key = unknown key “{ $key }”
    .help = { $nearest ->
        [none] the keys here are: { $all }
       *[other] did you mean “{ $nearest }”?
    }
unknown-choice = “{ $value }” is not one of: { $all }
    .help = { $nearest ->
        [none] choose one of those
       *[other] did you mean “{ $nearest }”?
    }
unknown-material = there is no material “{ $name }”
    .help = { $nearest ->
        [none] define it in a table [material.{ $name }]
       *[other] did you mean “{ $nearest }”?
    }
unknown-scene = there is no such file or built-in scene; the built-in ones are: { $all }
    .help = { $nearest ->
        [none] name one of those, or a file
       *[other] did you mean “{ $nearest }”?
    }
set-no-such-item = the scene has nothing of that kind called “{ $name }”
    .help = { $nearest ->
        [none] lights and objects go by name or by number from 0, as in light.0.diffuse
       *[other] did you mean “{ $nearest }”?
    }
set-syntax = expected TABLE.KEY=VALUE
    .help = for example: --set lighting.shading=gouraud
missing-key = this key is needed, and missing
expected-flag = expected true or false
expected-number = expected a number
expected-whole-number = expected a whole number
expected-numbers = expected a list of { $count } numbers
expected-color = expected a colour: [red, green, blue] from 0 to 1, or "#rrggbb"
expected-corners = expected four corners, each [x, y, z]
expected-list = expected a list in square brackets
expected-text = expected text in quotes
expected-table = expected a table, written [{ $key }]
expected-table-list = expected tables in double brackets: [[{ $key }]]
expected-named-tables = expected a table with a name: [material.NAME]
not-finite = expected a finite number, not NaN or infinity
not-positive = it must be above 0
out-of-range = { $value } is outside the range { $min } to { $max }
zero-direction = a direction cannot be [0, 0, 0]
zero-scale = a scale cannot be zero
camera-looks-at-itself = the camera looks at its own position
camera-up-parallel = up is parallel to the way that the camera looks
    .help = to look straight down, use up = [0, 0, -1]
far-before-near = the far plane must be beyond the near one
bounds-inverted = no part of it may be below bounds_min
bad-attenuation = the three factors cannot be negative, nor all zero
bad-cutoff = expected 0 to 90 degrees, or 180 for no cone
quad-without-area = the first three corners lie on one line
lamp-without-light = the scene has no light number { $index }; they count from 0
chart-size = expected 1 to { $limit } entries
chart-columns = expected { $count } entries, one for each of chart.diffuse
too-many-lights = there are more than the limit of { $limit } lights
too-many-objects = there are more than the limit of { $limit } objects
too-many-triangles = there are more than the limit of { $limit } triangles
color-in-bytes = this colour is far above 1, which is full brightness
    .help = divide values from 0 to 255 by 255, or write "#rrggbb"
receiver-not-flat = planar shadows fall only on quads
    .help = shadows.mode = "ray-traced" puts shadows on every surface

## Models, images and shaders

unknown-format = this is not a kind of file that Phong Lab reads
    .help = scenes: TOML; models: OBJ, glTF, GLB, STL, PLY; images: PNG, JPEG, BMP, TGA, WebP, PPM
image-damaged = the image cannot be decoded: { $detail }
image-too-large = the image is larger than the limit of { $limit } pixels a side
texture-scaled-down = a { $width }×{ $height } texture is shown smaller, because this GPU takes { $limit } pixels a side
model-damaged = the model cannot be read: { $detail }
model-without-faces = the model has no faces
    .help = points and lines cannot be lit; export it as a mesh
line-unreadable = this line cannot be read: { $detail }
face-too-short = a face has fewer than three corners
index-out-of-range = index { $index } is out of range: there are { $count } to choose from
vertex-not-finite = a vertex is NaN, infinite or beyond { $limit }
accessor-outside = it points outside its buffer
node-cycle = node { $index } is its own ancestor, or has two parents
not-local = { $uri } is not a local file
    .help = download it beside the model, and name it by its path
embedded-image = embedded image { $index } is left out: { $detail }
material-undefined = no material library defines “{ $name }”, so the default is used
library-without-materials = this material library defines no materials
feature-ignored = the model uses “{ $feature }”, which is ignored, so it may look different here
shader-invalid = the shader does not compile: { $detail }
shader-lacks = the shader lacks { $declaration }
shader-signature = this must be declared as { $declaration }
shader-not-plain = a lighting shader may hold no bindings, overrides or entry points
shader-too-deep = this is nested or chained more than the limit of { $limit } deep
    .help = split it into several statements, with let
shader-too-many = the shader has more than the limit of { $limit } declarations
shader-too-large = this takes more than the limit of { $limit } kB for a value, or for a function's variables
shader-too-long = with all that it calls, this function has more than the limit of { $limit } expressions

## The machine and the command line

no-display = the window cannot open, because there is no display
    .help = run it on a desktop (X11 or XWayland, with libxkbcommon-x11), or draw a picture without one: phong-lab render globe-room -o room.png
no-gpu = no graphics driver was found
    .help = install your GPU's driver (on Debian or Ubuntu: apt install mesa-vulkan-drivers libvulkan1), or use: phong-lab render --renderer cpu
gpu-failed = the GPU failed: { $detail }
    .help = the CPU renderer draws the same picture: --renderer cpu
gpu-drew-nothing = it drew no picture
gpu-lost = the graphics driver has stopped, so Phong Lab must close
    .help = no edits were unsaved; start it again
gpu-lost-kept = the graphics driver has stopped, so Phong Lab must close
    .help = start it again, and it will offer your unsaved edits
own-fault = Phong Lab could not finish this, through a fault of its own: { $detail }
    .help = please report it, with the file
needs-cpu = only the CPU renderer has ray-traced shadows and the classic mistakes
    .help = use --renderer cpu, or name no renderer
using-cpu = using the CPU renderer, because { $reason }
checked-scene = a good scene, with { $objects } objects, { $lights } lights and { $triangles } triangles
checked-model = a model of { $triangles } triangles, from { $min } to { $max }
checked-image = an image of { $width }×{ $height } pixels
checked-shader = a good lighting shader
new-done = Wrote { $written } files and left { $kept } as they were. Open one with: phong-lab "{ $scene }"
