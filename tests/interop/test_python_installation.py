"""How a Python driver comes by its SDK. The SDK here is a wheel of one module, so that no registry is needed."""

import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

from tests.interop.test_drivers import BOUND, run
from tests.support import DRIVERS, Case


class Installation(Case):
    def setUp(self):
        super().setUp()
        self.driver, self.cache = self.folder / "the drivers" / "tiny-sdk", self.folder / "the cache"
        (self.driver / "src").mkdir(parents=True)
        shutil.copy(DRIVERS / "python.sh", self.driver.parent)
        shutil.copy(DRIVERS / "python-v2" / "client", self.driver)
        (self.driver / "src" / "client.py").write_text("import tiny; print(tiny.VERSION)")
        self.publish("1.0")

    def pin(self, version):
        for name in ("requirements.in", "requirements.txt"):
            (self.driver / name).write_text(f"tiny=={version}\n")

    def publish(self, version):
        self.pin(version)
        with zipfile.ZipFile(self.folder / f"tiny-{version}-py3-none-any.whl", "w") as wheel:
            about = f"tiny-{version}.dist-info"
            wheel.writestr("tiny.py", f"VERSION = '{version}'")
            wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: tiny\nVersion: {version}\n")
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{about}/RECORD", "")

    def start(self, **variables):
        places = {"XDG_CACHE_HOME": str(self.cache), "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(self.folder)}
        return run(*BOUND, self.driver / "client", **places, **variables)

    def test_read_only_drivers_that_start_together_leave_one_environment_in_the_cache(self):
        self.driver.chmod(0o555)
        with ThreadPoolExecutor() as pool:
            together = list(pool.map(lambda _: self.start(), range(2)))
        later = self.start()
        self.assertEqual([(done.returncode, done.stdout) for done in [*together, later]], [(0, "1.0\n")] * 3)
        self.assertIn(f"mcpspar: installing the Python packages of tiny-sdk in {self.cache}/", together[0].stderr)
        self.assertEqual(later.stderr, "")
        (environment,) = self.cache.glob("mcpspar/tiny-sdk/.install.*")

        self.pin("2.0")
        refused = self.start(MCPSPAR_TINY_SDK=str(environment / "bin" / "python"))
        self.assertEqual((refused.returncode, refused.stdout), (1, ""))
        self.assertRegex(refused.stderr, "MCPSPAR_TINY_SDK is .*, which is not a Python that has the package tiny 2.x")
        self.pin("1.5")
        self.assertEqual(self.start(MCPSPAR_TINY_SDK=str(environment / "bin" / "python")).stdout, "1.0\n")

    def test_a_failed_installation_leaves_nothing(self):
        self.pin("2.0")
        failed = self.start()
        self.assertEqual((failed.returncode, failed.stdout), (1, ""))
        self.assertIn("requirements.txt could not be installed", failed.stderr)
        self.assertEqual(list(self.driver.glob(".*")), [])

    def test_a_missing_python_is_named(self):
        (self.folder / "bin").mkdir()
        for tool in ("setpriv", "dirname", "tr", "printenv", "cksum"):
            if found := shutil.which(tool):
                (self.folder / "bin" / tool).symlink_to(found)
        failed = self.start(PATH=str(self.folder / "bin"))
        self.assertEqual((failed.returncode, failed.stdout), (1, ""))
        self.assertRegex(failed.stderr, r"\AThis needs Python 3.11 or later on the PATH, .*\n\Z")
