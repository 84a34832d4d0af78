void main() {
    vec3 point = vec3(gl_ModelViewMatrix * gl_Vertex);
    vec3 N = normalize(gl_NormalMatrix * gl_Normal);
    vec3 L = normalize(gl_LightSource[0].position.xyz - point);
    vec3 H = normalize(L + normalize(-point));
    gl_FrontColor = gl_LightModel.ambient * gl_FrontMaterial.ambient;
    if (dot(N, L) > 0.0) {
        gl_FrontColor += gl_FrontLightProduct[0].diffuse * dot(N, L);
        gl_FrontColor += gl_FrontLightProduct[0].specular * pow(max(dot(N, H), 0.0), gl_FrontMaterial.shininess);
    }
    gl_Position = ftransform();
}
