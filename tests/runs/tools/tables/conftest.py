import pytest

from tests.tool_folder import ToolFolder


@pytest.fixture
def folder(tmp_path):
    folder = ToolFolder(tmp_path)
    folder.write("sales.csv", "city,amount\n北京,10.5\nKöln,-4\n北京,2\n")
    return folder
