from runin.report.content import Column, Table
from runin_app.widgets.table_view import TableView

NAME = "Great Missenden Reserves"


def test_a_table_that_scrolls_anyway_keeps_its_names_whole(qtbot):
    qtbot.addWidget(view := TableView())
    view.resize(400, 200)
    columns = [Column("Team"), *(Column(f"Figure {n}", "integer") for n in range(20))]
    view.show_table(Table("Wide", columns, [[NAME, *range(20)]]))
    view.show()
    assert view.columnWidth(0) > view.fontMetrics().horizontalAdvance(NAME)
