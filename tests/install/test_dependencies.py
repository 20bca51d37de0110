"""Where a missing build dependency comes from. No test reaches past this machine."""

import hashlib
import http.server
import os
import re
import socket
import sys
import tarfile
import threading
from functools import partial

import pytest
from routes import SOURCE, attempt, run

PACKAGES = {
    "OpenCLHeaders": "opencl-c-headers",
    "CLI11": "libcli11-dev",
    "fmt": "libfmt-dev",
    "nlohmann_json": "nlohmann-json3-dev",
}


def configure(source, build, *options):
    environment = os.environ | {"no_proxy": "*"}
    return attempt("cmake", "-GNinja", "-S", source, "-B", build, *options, env=environment)


class Project:
    """Needs a library named tiny, whose release lies on a mirror."""

    def __init__(self, folder, port):
        self.folder = folder
        self.port = port
        self.source = folder / "tiny-1.0"
        (self.source / "include").mkdir(parents=True)
        (self.source / "include/tiny.h").touch()
        (self.source / "CMakeLists.txt").write_text('message(FATAL_ERROR "It must not be run.")')
        self.archive = folder / "mirror/us/tiny/archive/refs/tags/v1.0.tar.gz"
        self.archive.parent.mkdir(parents=True)
        with tarfile.open(self.archive, "w:gz") as archive:
            archive.add(self.source, self.source.name)
        sha256 = hashlib.sha256(self.archive.read_bytes()).hexdigest()
        (folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            project(user NONE)
            include("{SOURCE}/cmake/FindOrFetch.cmake")
            anycl_dependency(tiny VERSION 1 TARGET tiny::tiny HEADER tiny.h DEBIAN libtiny-dev
                RELEASE us/tiny v1.0 {sha256})
            anycl_require_dependencies()
            get_target_property(headers tiny::tiny INTERFACE_INCLUDE_DIRECTORIES)
            file(WRITE ${{PROJECT_BINARY_DIR}}/headers "${{headers}}")""")

    def configure(self, *options):
        mirror = f"-DANYCL_DOWNLOAD_URL=http://127.0.0.1:{self.port}"
        return configure(self.folder, self.folder / "build", mirror, *options)

    def headers(self, *options):
        result = self.configure(*options)
        assert result.returncode == 0, result.stderr
        return os.path.relpath((self.folder / "build/headers").read_text(), self.folder)


@pytest.fixture
def project(folder):
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=folder / "mirror")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01]).start()
        yield Project(folder, mirror.server_port)
        mirror.shutdown()


def test_the_release_is_downloaded_once(project):
    assert project.headers() == "build/_deps/tiny-v1.0/include"
    project.archive.unlink()
    assert project.headers() == "build/_deps/tiny-v1.0/include"


def test_a_parent_project_keeps_its_own_release_of_the_same_name(project):
    other = project.folder / "other"
    other.mkdir()
    (other / "CMakeLists.txt").write_text('file(TOUCH "${CMAKE_BINARY_DIR}/other-was-built")')
    with (project.folder / "CMakeLists.txt").open("a") as script:
        script.write(f"""
            include(FetchContent)
            FetchContent_Declare(tiny SOURCE_DIR "{other}")
            FetchContent_MakeAvailable(tiny)""")
    assert project.headers() == "build/_deps/tiny-v1.0/include"
    assert (project.folder / "build/other-was-built").exists()


def test_other_bytes_are_refused_and_not_kept(project):
    release = project.archive.read_bytes()
    project.archive.write_bytes(b"<html>Sign in to this network</html>")
    result = project.configure()
    assert "SHA256 hash" in result.stdout + result.stderr and result.returncode != 0
    project.archive.write_bytes(release)
    assert project.headers() == "build/_deps/tiny-v1.0/include"


def test_a_source_folder_stands_in_for_the_download(project):
    project.archive.unlink()
    assert project.headers(f"-DFETCHCONTENT_SOURCE_DIR_TINY={project.source}") == "tiny-1.0/include"
    wrong = project.configure(f"-DFETCHCONTENT_SOURCE_DIR_TINY={project.folder}/mirror")
    assert "does not hold the source of tiny" in " ".join(wrong.stderr.split())


def test_a_source_folder_may_bring_its_own_build(project):
    (project.source / "include/tiny.h").unlink()
    (project.source / "CMakeLists.txt").write_text("""
        add_library(tiny INTERFACE)
        add_library(tiny::tiny ALIAS tiny)
        target_include_directories(tiny INTERFACE built)
        install(FILES CMakeLists.txt DESTINATION share)""")
    assert project.headers(f"-DFETCHCONTENT_SOURCE_DIR_TINY={project.source}") == "tiny-1.0/built"
    run("cmake", "--install", project.folder / "build", "--prefix", project.folder / "prefix")
    assert not (project.folder / "prefix").exists()


def test_installed_headers_serve_unless_they_are_too_old(project):
    assert project.headers(f"-DCMAKE_PREFIX_PATH={project.source}") == "tiny-1.0/include"
    (project.source / "tinyConfig.cmake").touch()
    (project.source / "tinyConfigVersion.cmake").write_text("set(PACKAGE_VERSION 0.9)")
    assert project.headers() == "build/_deps/tiny-v1.0/include"


def test_a_named_package_needs_no_version(project):
    (project.source / "tinyConfig.cmake").write_text("""
        add_library(tiny::tiny INTERFACE IMPORTED)
        target_include_directories(tiny::tiny INTERFACE ${CMAKE_CURRENT_LIST_DIR})""")
    assert project.headers(f"-Dtiny_DIR={project.source}") == "tiny-1.0"


def test_downloads_can_be_forbidden(project):
    assert "libtiny-dev" in project.configure("-DFETCHCONTENT_FULLY_DISCONNECTED=ON").stderr


def test_offline_one_message_names_every_package(folder):
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in PACKAGES]
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        result = configure(SOURCE, folder, f"-DANYCL_DOWNLOAD_URL={url}", *absent)
    assert result.returncode != 0
    assert f"apt-get install {' '.join(PACKAGES.values())}\n" in result.stderr
    assert len(re.findall("Downloading", result.stdout)) == 1


class VkFFTProject:
    """Looks for VkFFT, with a pip that sees only the files in `index`."""

    def __init__(self, folder):
        self.folder = folder
        self.index = folder / "index"
        self.index.mkdir()
        (folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            project(user NONE)
            set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
            include("{SOURCE}/cmake/VkFFT.cmake")
            file(WRITE ${{PROJECT_BINARY_DIR}}/headers "${{ANYCL_VKFFT_HEADERS}}")""")

    def source_of(self, version):
        (self.folder / version / "vkFFT").mkdir(parents=True)
        (self.folder / version / "vkFFT/vkFFT.h").write_text(f"return {version};\n")
        return self.folder / version

    def configure(self, *options):
        """The headers' folder, or None for a failure, and the messages in one line."""
        build = self.folder / "build"
        command = ["cmake", "-GNinja", "-S", self.folder, "-B", build, *options]
        offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": self.index.as_uri()}
        result = attempt(
            *command, f"-DPython_EXECUTABLE={sys.executable}", env=os.environ | offline
        )
        headers = (build / "headers").read_text() if result.returncode == 0 else None
        return headers, " ".join(result.stderr.split())


def test_without_vkfft_the_build_goes_on_unless_it_was_required(folder):
    project = VkFFTProject(folder)
    (project.index / "pyvkfft-2025.1.1.tar.gz").write_text("<html>Sign in to this network</html>")
    headers, messages = project.configure()
    assert headers == "" and "need VkFFT 1.3.4" in messages and "HASHES" in messages
    headers, messages = project.configure(
        "-DANYCL_VKFFT=ON", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"
    )
    assert headers is None and "forbids downloads" in messages


def test_only_the_known_release_of_vkfft_is_taken(folder):
    project = VkFFTProject(folder)
    old, known = project.source_of("10226"), project.source_of("10304")
    offline = "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"
    assert project.configure(offline, f"-DCMAKE_PREFIX_PATH={old}")[0] == ""
    assert project.configure(f"-DCMAKE_PREFIX_PATH={known}")[0] == f"{known}/vkFFT/"
    assert "does not hold" in project.configure(f"-DFETCHCONTENT_SOURCE_DIR_VKFFT={old}")[1]
    assert project.configure(f"-DFETCHCONTENT_SOURCE_DIR_VKFFT={known}")[0] == f"{known}/vkFFT/"
