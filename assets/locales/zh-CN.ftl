# 简体中文。键与 en.ftl 一一对应。

## Menus and bars

menu-file = 文件
menu-edit = 编辑
menu-view = 视图
menu-lessons = 课程
menu-scenes = 场景
menu-new = 新建
menu-open = 打开…
    .help = 场景、模型或图片。把文件拖进窗口也可以。
menu-recent = 最近打开
menu-save = 保存
menu-save-as = 另存为…
menu-revert = 还原
    .help = 回到已保存的场景，可以撤销。
menu-screenshot = 截图…
menu-export = 复制为 OpenGL 代码…
    .help = 把相机、光源和所选材质写成 C 语言调用。
menu-quit = 退出
menu-undo = 撤销
menu-redo = 重做
menu-duplicate = 创建副本
menu-delete = 删除
menu-deselect = 取消选择和探针
menu-step = 步进 4°
menu-reset = 复位相机和地球仪
menu-help = 帮助卡片
menu-panels = 面板
menu-renderer = 渲染器
menu-language = 语言 / Language
menu-scale = 界面大小
language-system = 跟随系统
play = 播放
pause = 暂停
renderer-gpu = GPU
renderer-cpu = CPU
status-idle = 静止
status-triangles = { $count } 个三角形
status-loading = 正在加载… { $seconds } 秒
status-saved = 已保存 { $name }
status-draft = CPU 草图。暂停后显示完整画面。
status-refining = CPU 正在绘制…
picture = 画面

## Built-in scenes

scene-globe-room = 地球仪房间
scene-sphere-chart = 球体图表
scene-materials = 茶壶
scene-blank = 新场景
scene-lesson-terms = 1. 三个光照分量
scene-lesson-shininess = 2. 高光指数
scene-lesson-shading = 3. 平面、Gouraud 与逐像素着色
scene-lesson-phong-blinn = 4. Phong 与 Blinn
scene-lesson-lights = 5. 光源的种类
scene-lesson-shadows = 6. 投影阴影

## Cards. In the help card, the text is the keys and the help is what they do.

help-x = A  D
    .help = 左、右
help-y = Q  E
    .help = 下、上
help-z = W  S
    .help = 远、近
help-turn = ←  →
    .help = 水平转动
help-tip = ↑  ↓
    .help = 竖直转动
help-pause = 空格
    .help = 暂停
help-step = N
    .help = 步进 4°
help-reset = R
    .help = 复位
help-orbit = 拖动
    .help = 环绕
help-pan = 右键拖动
    .help = 平移
help-zoom = 滚轮
    .help = 缩放
help-hide = H  P
    .help = 隐藏帮助、面板
lesson-try = 试一试：
lesson-next = 下一课
lesson-page = 翻页
recovery-title = 发现未保存的修改
recovery-text = 上次 Phong Lab 退出时，对 { $name } 的修改还没有保存。
recovery-restore = 恢复
recovery-discard = 丢弃
problems = 问题
dismiss = 知道了

## Dialogs and common words

ok = 确定
cancel = 取消
close = 关闭
copy = 复制
add = 添加…
remove = 移除
show = 显示
hide = 隐藏
reset = 重置
reset-default = 设为默认值
choose-file = 选择文件…
supported-files = 支持的文件
not-in-opengl = OpenGL 中没有
unsaved-title = 要保存对“{ $name }”的修改吗？
unsaved-text = 不保存的话，这些修改会丢失。
unsaved-discard = 不保存
overwrite-title = 要替换 { $name } 吗？
overwrite-text = 文件中有未能载入的改动，替换会丢失这些改动。
too-long-to-edit = 这段文字太长，无法在这里编辑。请在场景文件中修改。
dialog-waiting = 请在另一个窗口中选择文件，或按 Esc 取消。
dialog-type-path = 文件路径：
dialog-exists = 已有同名文件。
dialog-replace = 替换

## Panels

tab-material = 材质
tab-light = 光源
tab-outline = 大纲
tab-scene = 场景
tab-probe = 探针
tab-compare = 对比
section-maps = 纹理
section-presets = 预设材质
section-highlight = 着色与高光
section-shadows = 阴影
section-switches = 开关
section-model = 光照模型
section-camera = 相机
section-motion = 按键与边界
section-lesson = 课程卡片
material-editing = 正在编辑
material-own = （自带）
material-none = 单击画面中的物体来编辑它的材质。
material-not-named = “{ $name }”使用自带的材质或默认材质。
material-give = 给它一个可编辑的材质
light-hint = 在画面中拖动光源标记即可移动它。
light-none = 这个场景没有光源。
outline-hint = 在这里或画面中选中一项即可编辑。
add-model = 来自文件的模型…
add-point = 点光源
add-directional = 平行光
add-spot = 聚光灯
size-apart = xyz
    .help = 分别设置 x、y 和 z。
opengl-defaults = 使用 OpenGL 的默认设置
    .help = Gouraud 着色、Blinn 高光、无穷远观察者、单一颜色。
plot-caption = 视线偏离镜面反射方向时，高光的强度。
plot-shininess = n = { $shininess }，第一个光源：
chart-add-row = + 行
chart-remove-row = − 行
chart-add-column = + 列
chart-remove-column = − 列
chart-light = 光照（0 至 255）
chart-ambient-intensity = 环境光 Ia
chart-diffuse-intensity = 漫反射 Id
chart-specular-intensity = 镜面反射 Is

## The keys of a scene file, as table-key

camera-projection = 投影方式
    .help = 透视投影近大远小；正交投影的视线互相平行。
camera-fov = 视场角
    .help = 画面下边缘到上边缘的夹角，单位为度。
camera-height = 视野高度
    .help = 画面上下边缘之间容纳的场景高度。
camera-position = 位置
    .help = 视点所在的位置。
camera-look_at = 注视点
    .help = 位于画面中心的点，拖动时相机绕它旋转。
camera-up = 上方向
    .help = 在画面中朝上的方向。
camera-near = 近平面
    .help = 比这更近的物体不绘制。
camera-far = 远平面
    .help = 比这更远的物体不绘制。
render-view = 显示内容
    .help = 完整光照、单个分量、法线或三角形线框。
render-lighting = 光照
    .help = 关闭后，表面颜色为漫反射颜色乘以纹理。
render-textures = 纹理
    .help = 关闭后不使用任何贴图。
render-depth_test = 深度测试
    .help = 关闭后，后画的物体总是遮住先画的，不论远近。
render-antialias = 抗锯齿
    .help = 每个像素采样四次，使物体和阴影的边缘平滑。
render-background = 背景色
    .help = 没有物体处的颜色。
render-mistakes = 常见错误
    .help = 学生程序里的常见错误，由 CPU 渲染器故意重现。
lighting-shading = 着色方式
    .help = 在哪里计算光照：每个像素、每个顶点，或每个三角形一次。
lighting-specular = 高光模型
    .help = Blinn 使用 N·H（与 OpenGL 相同），Phong 使用 R·V。
lighting-ambient = 全局环境光
    .help = 来自四面八方、不属于任何光源的光。
lighting-local_viewer = 局部观察者
    .help = 开启时 V 指向视点；关闭时 V 处处沿相机的轴线。
lighting-separate_specular = 高光在纹理之后叠加
    .help = 开启后，深色纹理不会使高光变暗。
lighting-backlit_highlights = 背光面保留高光
    .help = 在 N·L ≤ 0 处保留高光，而 OpenGL 会去掉它。
lighting-shader = 着色器
    .help = 替换 GPU 光照方程的 WGSL 文件。“phong-lab new”会生成一份样板。
shadows-mode = 阴影
    .help = 平面阴影只落在四边形上；光线追踪阴影落在所有物体上，需要 CPU 渲染。
shadows-color = 颜色
    .help = 平面阴影混合的目标颜色。
shadows-opacity = 不透明度
    .help = 每个光源的平面阴影的混合程度。
motion-spin_speed = 自转速度
    .help = 每秒的度数。240 相当于 60 Hz 下每帧 4°。
motion-move_speed = 移动速度
    .help = 按住按键时每秒移动的距离。
motion-turn_speed = 转动速度
    .help = 按住方向键时每秒转动的度数。
motion-bounds_min = 边界起点
    .help = 按键控制的物体不能离开的长方体的最小角点。
motion-bounds_max = 边界终点
    .help = 按键控制的物体不能离开的长方体的最大角点。
lesson-title = 标题
    .help = 画面下方卡片的标题。
lesson-text = 正文
    .help = 卡片讲解的内容。
lesson-task = 任务
    .help = 留给学生动手做的事。
lesson-title_zh = 中文标题
    .help = 界面为中文时代替标题显示。
lesson-text_zh = 中文正文
    .help = 界面为中文时代替正文显示。
lesson-task_zh = 中文任务
    .help = 界面为中文时代替任务显示。
chart-shininess = 各行的高光指数 n
    .help = GL_SHININESS：越大，高光越小。
chart-diffuse = 各列
    .help = GL_DIFFUSE：红、绿、蓝光被漫反射的比例。
chart-specular = ks
    .help = GL_SPECULAR：高光的强度。
light-name = 名称
    .help = 显示在大纲和探针中。
light-enabled = 开启
    .help = 关闭的光源不起作用。
light-kind = 种类
    .help = 灯泡、太阳，或带光锥的灯。
light-position = 位置
    .help = 光源所在的位置。
light-direction = 方向
    .help = 光照射的方向，L 与它相反。
light-ambient = 环境光
    .help = La：照亮所有表面，与朝向无关。
light-diffuse = 漫反射
    .help = Ld：照亮朝向光源的表面，可以大于 1。
light-specular = 镜面反射
    .help = Ls：它产生的高光的颜色。
light-attenuation = 衰减
    .help = k0、k1、k2：距离为 d 时，光强除以 k0 + k1 d + k2 d²。
light-spot_cutoff = 光锥半角
    .help = 光锥轴线到边缘的角度：0 至 90，180 表示没有光锥。
light-spot_exponent = 聚光指数
    .help = 越大，光越集中在光锥的轴线附近。
light-casts_shadows = 产生阴影
    .help = 物体是否在这个光源下投下阴影。
material-ambient = 环境光
    .help = ka：环境光被反射的比例。
material-diffuse = 漫反射
    .help = kd：直射光被均匀散射的比例。
material-specular = 镜面反射
    .help = ks：高光的颜色和强度。
material-emission = 自发光
    .help = ke：表面自己发出的光，不会照亮其他物体。
material-shininess = 高光指数
    .help = n：越大，高光越小。OpenGL 的上限是 128，这里可以输入更大的值。
material-texture = 纹理
    .help = 与环境光、漫反射和自发光相乘的图片。
material-specular_map = 高光贴图
    .help = 与高光相乘的图片：白色处有高光，黑色处没有。
material-emission_map = 自发光贴图
    .help = 与自发光相乘的图片；自发光不能是黑色。
material-texture_repeat = 重复次数
    .help = 图片在横向和纵向重复的次数。
material-alpha_cutoff = 镂空阈值
    .help = alpha 低于此值的纹素被镂空；0 表示忽略 alpha。
material-lit = 受光照
    .help = 关闭后，表面颜色为漫反射颜色乘以纹理。
object-name = 名称
    .help = 显示在大纲和探针中。
object-shape = 形状
    .help = 内置形状，或来自文件的模型。
object-material = 材质
    .help = 场景中的某个材质；不指定则用模型自带的或默认材质。
object-position = 位置
    .help = 物体原点的位置。吊灯的位置相对于它的光源。
object-rotation = 旋转
    .help = 依次绕固定的 x、y、z 轴旋转的度数。
object-scale = 缩放
    .help = 物体的大小，负值表示镜像。
object-radius = 半径
    .help = 中心或轴线到表面的距离；对圆环是到管中心的距离。
object-tube_radius = 管半径
    .help = 圆环粗细的一半。
object-height = 高度
    .help = 沿 y 轴的长度。
object-slices = 经向分段
    .help = 绕轴线分成多少段。
object-stacks = 纬向分段
    .help = 沿轴线分成多少段。
object-size = 尺寸
    .help = 长方体沿 x、y、z 的边长。
object-corners = 四个顶点
    .help = 从正面看按逆时针排列，从图片的左下角开始。
object-axis_radius = 地轴半径
    .help = 两极处细杆粗细的一半。
object-axis_length = 地轴长度
    .help = 每根细杆伸出的长度。
object-axis_material = 地轴材质
    .help = 两根细杆的材质。
object-light = 所属光源
    .help = 吊灯跟随的光源的序号，从 0 开始。
object-frame = 内衬、骨架和吊线
    .help = 让不受光照的灯罩显出立体感，并从上方吊下。
object-file = 文件
    .help = OBJ、glTF、GLB、STL 或 PLY 模型。
object-fit = 适配直径
    .help = 把模型居中并缩放到这个直径；0 表示保持原来的大小和位置。
object-visible = 可见
    .help = 隐藏的物体也不投下阴影。
object-casts_shadow = 投下阴影
    .help = 是否把它投影到各个四边形上。
object-receives_shadow = 接收阴影
    .help = 阴影是否落在这个四边形上。
object-spins = 自转
    .help = 随时间绕自身的 y 轴旋转。
object-steered = 由按键控制
    .help = 十个按键可以在场景边界内移动和转动它。

## Choices

choice-perspective = 透视
choice-orthographic = 正交
choice-lit = 完整光照
choice-ambient = 仅环境光
choice-diffuse = 仅漫反射
choice-specular = 仅镜面反射
choice-normals = 法线
choice-wireframe = 线框
choice-per-pixel = 逐像素
choice-gouraud = Gouraud
choice-flat = 平面
choice-blinn = Blinn
choice-phong = Phong
choice-planar = 平面投影
choice-off = 关闭
choice-ray-traced = 光线追踪
choice-point = 点光源
choice-directional = 平行光
choice-spot = 聚光灯
choice-sphere = 球体
choice-quad = 四边形
choice-box = 长方体
choice-cylinder = 圆柱
choice-cone = 圆锥
choice-torus = 圆环
choice-teapot = 茶壶
choice-globe = 地球仪
choice-lamp = 吊灯
choice-mesh = 模型

## Presets

preset-emerald = 祖母绿
preset-jade = 翡翠
preset-obsidian = 黑曜石
preset-pearl = 珍珠
preset-ruby = 红宝石
preset-turquoise = 绿松石
preset-brass = 黄铜
preset-bronze = 青铜
preset-chrome = 铬
preset-copper = 紫铜
preset-gold = 金
preset-silver = 银
preset-black-plastic = 黑色塑料
preset-cyan-plastic = 青色塑料
preset-green-plastic = 绿色塑料
preset-red-plastic = 红色塑料
preset-white-plastic = 白色塑料
preset-yellow-plastic = 黄色塑料
preset-black-rubber = 黑色橡胶
preset-cyan-rubber = 青色橡胶
preset-green-rubber = 绿色橡胶
preset-red-rubber = 红色橡胶
preset-white-rubber = 白色橡胶
preset-yellow-rubber = 黄色橡胶

## The probe

probe-hint = 单击画面中的任意像素，查看它的颜色是怎样算出来的。修改场景时探针会停留在该点上，按 Esc 移除。
probe-headline = 像素 ({ $x }, { $y }) 的颜色是 { $color }
probe-background = 这里没有物体，显示的是背景色。
probe-on-edge = 这个像素位于边缘，抗锯齿把下面的颜色与相邻的颜色混合了。
probe-mistakes = 已开启以下错误，部分结果与公式不符：{ $names }
probe-outside = 像素 ({ $x }, { $y }) 不在 { $width }×{ $height } 的画面内
    .help = x 和 y 从左上角的 0 开始计数
probe-point = 位置
probe-texel = 纹素
probe-light = 光源：{ $name }
probe-light-at = 光源：{ $name }，顶点 { $index }
probe-vertices = 三角形的顶点
probe-vertex = 顶点 { $index }
probe-weight = 权重 w = { $weight }
probe-primary = 主颜色
probe-highlight = 高光
probe-sum = 求和
probe-clamped = 截断
probe-unlit = 无光照
probe-blocked = 被遮挡
probe-shadow = “{ $caster }”在“{ $light }”下的阴影
probe-blocked-at = 遮挡点
probe-plane = 平面
probe-matrix = 矩阵
probe-blend = 混合
probe-final = 最终颜色
built-in-model = CPU 渲染器和探针使用内置的光照模型，而不是这个场景的着色器。

## Comparing

rival-none = 不对比
rival-shading = Gouraud 对比逐像素
rival-specular = Phong 对比 Blinn
rival-shadows = 平面阴影对比光线追踪阴影
rival-renderer = GPU 对比 CPU
rival-mistake = 常见错误
rival-file = 图片文件…
    .help = 你的程序为这个场景画的图片。程序每次重写它，都会自动重新加载。
compare-hint = 把场景与它的另一个版本并排对比；也可以把你的程序画出的图片拖到这里，看看错在哪里。
compare-probe-hint = 单击像素可读取两侧的颜色，“探针”页有详细解释。
compare-split = 并排
compare-difference = 差值 × 4
compare-correct = 正确
diagnosis-working = 正在查找错误… 场景需要保持静止。
diagnosis-cause = { $title }：解释了 { $percent }% 的差异
diagnosis-alternatives = 以下错误看起来也差不多
verdict-matches = 图片与场景一致。
verdict-mistakes = 图片与场景不一致，原因如下：
verdict-geometry = 轮廓的位置与场景不符。请先检查相机、图片的宽高比和物体的位置，再检查光照。
verdict-unexplained = 图片与场景不一致，但不是任何一种常见错误。请检查光源和材质的数值。
picture-too-small = 图片太小，无法对比；宽和高至少要 16 像素

## The classic mistakes: what each looks like, and how to mend it

mistake-reversed-light = 光线向量反了
    .help = 朝向光源的一面是暗的，背面反而被照亮。L 应从表面指向光源：normalize(光源 − 表面点)。
mistake-unnormalized-normals = 法线没有归一化
    .help = 高光在三角形内部变暗，只在顶点附近保留。插值会使法线变短，所以每个像素都要重新归一化。
mistake-other-specular = 混淆了 R·V 与 N·H
    .help = 高光位置正确，但偏小或偏大。请使用场景指定的模型：N·H 所需的指数约为 R·V 的四倍。
mistake-other-viewer = 观察者类型不对
    .help = 高光位置有偏移，越靠近画面边缘越明显。局部观察者的 V 是 normalize(视点 − 表面点)，无穷远观察者的 V 是相机的轴线。
mistake-per-vertex = 在顶点处计算光照
    .help = 高光呈多边形或者消失，大的面上没有光斑。应对法线和位置插值，再逐像素计算光照。
mistake-gamma = 多做了伽马校正
    .help = 整幅画面发白，暗部尤其明显。固定管线直接存储数值：请去掉 pow(颜色, 1/2.2) 或 sRGB 帧缓冲。
mistake-no-ambient = 缺少环境光
    .help = 背光处全黑，其余部分也略暗。请加上 ka 乘全局环境光，以及 ka 乘每个光源的环境光。
mistake-backlit-highlights = 背光面出现高光
    .help = 高光越过了明暗交界线。只有 N·L > 0 时才应加上镜面反射项。
mistake-negative-diffuse = N·L 没有截断
    .help = 背光面比环境光还暗，多个光源会互相抵消。请使用 max(N·L, 0)。
mistake-wraparound = 数值超过 255 后回绕
    .help = 最亮的地方变黑或出现怪色，边缘很硬。转换成字节之前要先截断每个通道。
mistake-untransformed-normals = 法线没有用逆转置矩阵
    .help = 被拉伸的物体明暗不对，像是另一种形状。法线应使用模型矩阵的逆转置来变换。
mistake-swapped-channels = 红蓝通道互换
    .help = 红色变蓝、蓝色变红，而灰色正常。请检查图像或窗口要求的是 BGR 还是 RGB。
mistake-upside-down = 上下颠倒
    .help = 画面上下翻转了。OpenGL 的像素行从下往上排，多数图片文件从上往下排，保存时需要翻转。
mistake-double-shadow = 阴影重复变暗
    .help = 同一光源下两个物体的阴影重叠处更暗；若未剔除背面，所有阴影都会更暗。请用模板缓冲标记阴影像素，使每个像素只混合一次。
mistake-false-shadow = 虚假阴影
    .help = 光源另一侧或平面背后的物体也投下了阴影。投影矩阵会压平所有物体，所以要把它们裁剪到平面与光源之间。

## Files

file-missing = 文件不存在
named-file-missing = 找不到文件 { $file }
    .help = 路径是相对于场景文件的
file-unreadable = 无法读取：{ $detail }
file-unwritable = 无法写入：{ $detail }
file-not-ordinary = 这是文件夹或设备，不是文件
file-empty = 文件是空的
file-too-large = 文件超过了 { $limit } MB 的上限
file-not-utf8 = 这不是 UTF-8 文本
    .help = 请用 UTF-8 编码保存文件
file-cut-off = 文件不完整，在结尾之前被截断了
    .help = 请重新导出或下载
reload-conflict = 文件改动了你在这里也改过的内容，现在显示的是文件中的版本。
    .help = 撤销即可找回你的修改。
no-recovery = 无法为未保存的修改保留恢复副本：{ $detail }

## Scene files

toml-syntax = TOML 语法错误：{ $detail }
path-has-escape = 双引号中的反斜杠是转义符
    .help = 路径请用 /，或者用单引号：'maps\wood.png'
format-newer = 文件的格式版本是 { $version }，来自更新的 Phong Lab
    .help = 请升级 Phong Lab 后再打开
format-invalid = 应为数字 { $version }
unknown-key = 未知的键“{ $key }”
    .help = { $nearest ->
        [none] 这里可用的键有：{ $all }
       *[other] 是不是想写“{ $nearest }”？
    }
unknown-choice = “{ $value }”不在可选值之中：{ $all }
    .help = { $nearest ->
        [none] 请从中选择一个
       *[other] 是不是想写“{ $nearest }”？
    }
unknown-material = 没有名为“{ $name }”的材质
    .help = { $nearest ->
        [none] 请在 [material.{ $name }] 表中定义它
       *[other] 是不是想写“{ $nearest }”？
    }
unknown-scene = 没有这个文件或内置场景；内置场景有：{ $all }
    .help = { $nearest ->
        [none] 请指定其中之一，或一个文件
       *[other] 是不是想写“{ $nearest }”？
    }
set-no-such-item = 场景中没有名为“{ $name }”的这类内容
    .help = { $nearest ->
        [none] 光源和物体用名称或从 0 开始的序号指定，例如 light.0.diffuse
       *[other] 是不是想写“{ $nearest }”？
    }
set-syntax = 应为 表.键=值
    .help = 例如：--set lighting.shading=gouraud
missing-key = 缺少这个必需的键
expected-flag = 应为 true 或 false
expected-number = 应为数字
expected-whole-number = 应为整数
expected-numbers = 应为 { $count } 个数字组成的列表
expected-color = 应为颜色：0 至 1 的 [红, 绿, 蓝]，或 "#rrggbb"
expected-corners = 应为四个顶点，每个形如 [x, y, z]
expected-list = 应为方括号括起的列表
expected-text = 应为带引号的文本
expected-table = 应为一个表，写作 [{ $key }]
expected-table-list = 应为双层方括号的表：[[{ $key }]]
expected-named-tables = 应为带名称的表：[material.名称]
not-finite = 应为有限的数，不能是 NaN 或无穷大
not-positive = 必须大于 0
out-of-range = { $value } 超出了 { $min } 至 { $max } 的范围
zero-direction = 方向不能是 [0, 0, 0]
zero-scale = 缩放不能为零
camera-looks-at-itself = 相机的注视点与它的位置重合
camera-up-parallel = 上方向与视线平行
    .help = 要垂直向下看，请用 up = [0, 0, -1]
far-before-near = 远平面必须比近平面远
bounds-inverted = 各分量都不能小于 bounds_min
bad-attenuation = 三个系数不能为负，也不能全为零
bad-cutoff = 应为 0 至 90 度，或表示没有光锥的 180
quad-without-area = 前三个顶点在同一条直线上
lamp-without-light = 场景中没有第 { $index } 号光源（从 0 开始计数）
chart-size = 应有 1 至 { $limit } 项
chart-columns = 应有 { $count } 项，与 chart.diffuse 一一对应
too-many-lights = 光源数量超过了 { $limit } 个的上限
too-many-objects = 物体数量超过了 { $limit } 个的上限
too-many-triangles = 三角形数量超过了 { $limit } 个的上限
color-in-bytes = 这个颜色远大于 1，而 1 已是最亮
    .help = 请把 0 至 255 的值除以 255，或写成 "#rrggbb"
receiver-not-flat = 平面阴影只能落在四边形上
    .help = shadows.mode = "ray-traced" 可以让阴影落在所有表面上

## Models, images and shaders

unknown-format = Phong Lab 不能读取这种文件
    .help = 场景：TOML；模型：OBJ、glTF、GLB、STL、PLY；图片：PNG、JPEG、BMP、TGA、WebP、PPM
image-damaged = 无法解码图片：{ $detail }
image-too-large = 图片的边长超过了 { $limit } 像素的上限
texture-scaled-down = 这块 GPU 支持的最大边长是 { $limit } 像素，{ $width }×{ $height } 的纹理已缩小显示
model-damaged = 无法读取模型：{ $detail }
model-without-faces = 模型没有面
    .help = 点和线无法计算光照，请导出为网格
line-unreadable = 无法读取这一行：{ $detail }
face-too-short = 有一个面的顶点少于三个
index-out-of-range = 索引 { $index } 越界：一共只有 { $count } 项
vertex-not-finite = 有顶点是 NaN、无穷大或超过了 { $limit }
accessor-outside = 引用的数据超出了缓冲区
node-cycle = 节点 { $index } 是它自己的祖先，或有两个父节点
not-local = { $uri } 不是本地文件
    .help = 请把它下载到模型旁边，并改用路径引用
embedded-image = 已略过内嵌图片 { $index }：{ $detail }
material-undefined = 材质库中没有定义“{ $name }”，已改用默认材质
library-without-materials = 这个材质库没有定义任何材质
feature-ignored = 模型用到的“{ $feature }”已被忽略，外观可能有所不同
shader-invalid = 着色器无法编译：{ $detail }
shader-lacks = 着色器缺少 { $declaration }
shader-signature = 这里必须声明为 { $declaration }
shader-not-plain = 光照着色器不能包含绑定、override 或入口函数
shader-too-deep = 这里的嵌套或连写超过了 { $limit } 层的上限
    .help = 请用 let 把它拆成几条语句
shader-too-many = 着色器的声明超过了 { $limit } 个的上限
shader-too-large = 这里超过了单个值或一个函数全部变量 { $limit } kB 的上限
shader-too-long = 连同它调用的函数，这个函数超过了 { $limit } 个表达式的上限

## The machine and the command line

no-display = 没有显示设备，无法打开窗口
    .help = 请在桌面环境（X11 或 XWayland，需要 libxkbcommon-x11）中运行，或者直接输出图片：phong-lab render globe-room -o room.png
no-gpu = 没有找到图形驱动
    .help = 请安装显卡驱动（Debian 或 Ubuntu：apt install mesa-vulkan-drivers libvulkan1），或使用：phong-lab render --renderer cpu
gpu-failed = GPU 出错：{ $detail }
    .help = CPU 渲染器可以画出同样的画面：--renderer cpu
gpu-drew-nothing = 没有画出画面
gpu-lost = 显卡驱动已停止，Phong Lab 必须关闭
    .help = 没有未保存的修改；请重新启动
gpu-lost-kept = 显卡驱动已停止，Phong Lab 必须关闭
    .help = 重新启动后可以恢复未保存的修改
own-fault = Phong Lab 因自身的错误未能完成这项工作：{ $detail }
    .help = 请连同文件一起向我们报告
needs-cpu = 只有 CPU 渲染器支持光线追踪阴影和常见错误
    .help = 请使用 --renderer cpu，或不指定渲染器
using-cpu = 改用 CPU 渲染器，因为{ $reason }
checked-scene = 场景无误：{ $objects } 个物体、{ $lights } 个光源、{ $triangles } 个三角形
checked-model = 模型有 { $triangles } 个三角形，范围从 { $min } 到 { $max }
checked-image = 图片大小为 { $width }×{ $height } 像素
checked-shader = 光照着色器无误
new-done = 写入了 { $written } 个文件，保留了 { $kept } 个已有文件。打开方式：phong-lab "{ $scene }"
